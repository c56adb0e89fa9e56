#include "emulator/ptx/decode/optimiser.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "emulator/ptx/decode/uses.h"

namespace gpufault::emulator::ptx {
namespace {

// Returns true for a load of an argument that cannot fault.
bool loads_argument(const Instruction& instruction, const Code& kernel) {
  const OperandId base = instruction.operands[0];
  if (instruction.effect != Effect::kRead || instruction.space != Space::kParam ||
      !base.is_constant) {
    return false;
  }
  const Lanes& bases = kernel.constants[base.index];
  const std::uint64_t offset = (bases[0] + instruction.immediate) % kApertureBytes;
  const std::uint64_t bytes = instruction.access_bytes();
  return std::ranges::count(bases, bases[0]) == kWarpSize && offset % bytes == 0 &&
         offset + bytes <= kernel.argument_bytes;
}

void remove_instructions(Code& code, const std::vector<bool>& is_removed) {
  std::vector<std::uint32_t> moved_to;
  std::uint32_t kept = 0;
  for (std::size_t at = 0; at < code.instructions.size(); ++at) {
    moved_to.push_back(kept);
    if (!is_removed[at]) code.instructions[kept++] = code.instructions[at];
  }
  code.instructions.resize(kept);
  for (Instruction& instruction : code.instructions) {
    if (instruction.flow == Flow::kBranch) instruction.immediate = moved_to[instruction.immediate];
  }
  for (std::vector<std::uint32_t>& table : code.branch_tables) {
    for (std::uint32_t& target : table) target = moved_to[target];
  }
}

bool is_uniform(const OperandId& operand, const Code& kernel) {
  if (!operand.is_constant)
    return !operand.is_source_register() || kernel.is_uniform[operand.index];
  const Lanes& lanes = kernel.constants[operand.index];
  return std::ranges::count(lanes, lanes[0]) == kWarpSize;
}

using SpecialsByRegister = std::vector<std::optional<SpecialRegister>>;

// Recognises a copy of a special register, and blockIdx * blockDim + threadIdx along one axis.
std::optional<SpecialRegister> special_computed_by(const Instruction& instruction,
                                                   const SpecialsByRegister& specials) {
  using Kind = SpecialRegister::Source;
  const auto source = [&](std::size_t at) {
    const OperandId id = instruction.operands[at];
    return id.is_source_register() ? specials[id.index] : std::nullopt;
  };
  std::optional<SpecialRegister> result = source(1);
  if (!result || instruction.operands[0].is_wide) return std::nullopt;
  result->register_index = instruction.operands[0].index;
  if (instruction.address_step == AddressStep::kMove) return result;
  if (instruction.address_step != AddressStep::kMultiplyAdd) return std::nullopt;
  const auto is = [&](std::size_t at, Kind kind) {
    const std::optional<SpecialRegister> special = source(at);
    return special && special->source == kind && special->argument == result->argument;
  };
  const bool has_factors = (is(1, Kind::kBlock) && is(2, Kind::kBlockSize)) ||
                           (is(1, Kind::kBlockSize) && is(2, Kind::kBlock));
  if (!has_factors || !is(3, Kind::kThread)) return std::nullopt;
  result->source = Kind::kThreadInGrid;
  return result;
}

// A register that is written in one place holds nothing defined until then, so it does no harm to
// write it early, even if that place is never reached.
void hoist_invariants(Code& kernel) {
  const std::vector<std::uint32_t> writers = count_uses(kernel, OperandId::Role::kDestination);
  std::vector<bool> is_invariant(kernel.register_count);
  SpecialsByRegister specials(kernel.register_count);
  kernel.is_uniform.resize(kernel.register_count);
  const auto note_special = [&](const SpecialRegister& special) {
    specials[special.register_index] = special;
    is_invariant[special.register_index] = !special.depends_on_block();
    kernel.is_uniform[special.register_index] =
        special.source == SpecialRegister::Source::kBlockSize ||
        special.source == SpecialRegister::Source::kGridSize;
  };
  std::ranges::for_each(kernel.special_registers, note_special);
  std::vector<bool> is_hoisted;
  for (const Instruction& instruction : kernel.instructions) {
    const auto all_operands = [&](const auto& test) {
      return std::ranges::all_of(instruction.operands, test);
    };
    const bool can_move =
        !instruction.guard && (instruction.is_pure() || loads_argument(instruction, kernel)) &&
        all_operands([&](OperandId id) { return !id.is_destination() || writers[id.index] == 1; });
    const auto special = can_move ? special_computed_by(instruction, specials) : std::nullopt;
    const bool is_same_in_every_block = can_move && all_operands([&](OperandId id) {
                                          return !id.is_source_register() || is_invariant[id.index];
                                        });
    is_hoisted.push_back(special || is_same_in_every_block);
    if (special) note_special(kernel.special_registers.emplace_back(*special));
    if (special || !is_same_in_every_block) continue;
    kernel.invariants.push_back(instruction);
    const bool has_one_value = all_operands([&](OperandId id) { return is_uniform(id, kernel); });
    for (const OperandId& operand : instruction.operands) {
      if (!operand.is_destination()) continue;
      is_invariant[operand.index] = true;
      kernel.is_uniform[operand.index] = has_one_value;
    }
  }
  remove_instructions(kernel, is_hoisted);
}

// Follows `base + index * size` into the accesses that use it, as far as the next branch target.
class AddressFolder {
 public:
  explicit AddressFolder(Code& kernel) : kernel_(kernel), written_at_(kernel.register_count) {}

  void run() {
    std::vector<bool> is_target(kernel_.instructions.size());
    for (const Instruction& instruction : kernel_.instructions) {
      if (instruction.flow == Flow::kBranch) is_target[instruction.immediate] = true;
    }
    for (const auto& table : kernel_.branch_tables) {
      for (const std::uint32_t target : table) is_target[target] = true;
    }
    for (std::size_t at = 0; at < is_target.size(); ++at) {
      if (is_target[at]) known_.clear();
      visit(kernel_.instructions[at], at);
    }
  }

 private:
  struct Address {
    const Instruction* scaling = nullptr;
    std::size_t scaled_at = 0;
    std::optional<OperandId> base;
  };

  // Returns null unless the register holds such an address, whose index has not changed since.
  [[nodiscard]] const Address* find(OperandId operand) const {
    const auto found = operand.is_source_register() ? known_.find(operand.index) : known_.end();
    if (found == known_.end()) return nullptr;
    const Address& address = found->second;
    return written_at_[address.scaling->operands[1].index] <= address.scaled_at ? &address
                                                                                : nullptr;
  }

  [[nodiscard]] std::optional<Address> result_of(const Instruction& instruction,
                                                 std::size_t at) const {
    const auto& operands = instruction.operands;
    if (instruction.guard || !operands[0].is_wide) return std::nullopt;
    if (instruction.address_step == AddressStep::kScaleSigned ||
        instruction.address_step == AddressStep::kScaleUnsigned) {
      if (!operands[1].is_constant) return Address{.scaling = &instruction, .scaled_at = at};
    }
    for (std::size_t side = 1; instruction.address_step == AddressStep::kAddWide && side <= 2;
         ++side) {
      const Address* offset = find(operands[side]);
      if (offset != nullptr && !offset->base && is_uniform(operands[3 - side], kernel_)) {
        return Address{
            .scaling = offset->scaling, .scaled_at = offset->scaled_at, .base = operands[3 - side]};
      }
    }
    return std::nullopt;
  }

  void visit(Instruction& instruction, std::size_t at) {
    const bool can_fold =
        (instruction.effect == Effect::kRead || instruction.effect == Effect::kWrite) &&
        instruction.space == Space::kGlobal && instruction.elements < Instruction::kArrayBase;
    const Address* address = can_fold ? find(instruction.operands[0]) : nullptr;
    if (address != nullptr && address->base) {
      instruction.index_scaling = address->scaling->address_step;
      instruction.index_shift = static_cast<std::uint8_t>(address->scaling->immediate);
      instruction.operands[0] = address->scaling->operands[1];
      instruction.operands[Instruction::kArrayBase] = *address->base;
    }
    const std::optional<Address> result = result_of(instruction, at);
    for (const OperandId& operand : instruction.operands) {
      if (!operand.is_destination()) continue;
      known_.erase(operand.index);
      written_at_[operand.index] = at + 1;
    }
    if (result) known_[instruction.operands[0].index] = *result;
  }

  Code& kernel_;
  std::vector<std::size_t> written_at_;  // for each register, just after its last write so far
  std::map<std::uint32_t, Address> known_;
};

void remove_unused_addresses(Code& kernel) {
  std::vector<std::uint32_t> readers = count_uses(kernel, OperandId::Role::kSource);
  std::vector<bool> is_unused(kernel.instructions.size());
  for (std::size_t at = is_unused.size(); at-- > 0;) {
    const Instruction& instruction = kernel.instructions[at];
    if (instruction.address_step == AddressStep::kOther ||
        readers[instruction.operands[0].index] > 0)
      continue;
    is_unused[at] = true;
    for (const OperandId& operand : instruction.operands) {
      if (operand.is_source_register()) --readers[operand.index];
    }
  }
  remove_instructions(kernel, is_unused);
  std::erase_if(kernel.special_registers, [&](const SpecialRegister& special) {
    return special.depends_on_block() && readers[special.register_index] == 0;
  });
}

void mark_branch_conditions(Code& kernel) {
  for (std::size_t at = 1; at < kernel.instructions.size(); ++at) {
    Instruction& test = kernel.instructions[at - 1];
    const Instruction& next = kernel.instructions[at];
    if (next.flow != Flow::kBranch || !next.guard || next.guard->is_negated || test.guard) continue;
    test.decides_branch = test.effect == Effect::kCompare && is_uniform(test.operands[2], kernel) &&
                          !next.guard->is_constant && next.guard->index == test.operands[0].index;
  }
}

}  // namespace

void optimise_kernel(Code& kernel) {
  hoist_invariants(kernel);
  AddressFolder(kernel).run();
  remove_unused_addresses(kernel);
  mark_branch_conditions(kernel);
}

}  // namespace gpufault::emulator::ptx
