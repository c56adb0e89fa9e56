// The fast paths for memory must read the bytes, and raise the fault, that the lanes would one by
// one.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

#include "emulator/ptx/launch.h"
#include "emulator/ptx/program.h"

namespace {

namespace ptx = gpufault::emulator::ptx;

// The words 0, 1, 2 and so on, in one buffer that has a multiple of 4 GiB in its middle.
class Addressing : public testing::Test, public ptx::Hardware {
 public:
  static constexpr std::uint64_t kMiddle = std::uint64_t{5} << 32U;
  static constexpr std::uint32_t kWords = 256;

  std::optional<ptx::MemoryRegion> region_at(std::uint64_t address) override {
    const ptx::MemoryRegion region{.begin = kMiddle - (std::uint64_t{kWords} * 2),
                                   .size = std::uint64_t{kWords} * 4,
                                   .data = {words, reinterpret_cast<std::byte*>(words->data())},
                                   .is_read_only = is_read_only};
    return region.holds(address, 1) ? std::optional(region) : std::nullopt;
  }
  std::uint64_t allocate_on_heap(std::uint64_t /*bytes*/) override { return 0; }
  std::uint64_t free_on_heap(std::uint64_t /*address*/) override { return 0; }
  void print(const std::string& /*text*/) override {}
  void print_assertion(const std::string& /*line*/) override {}
  std::uint64_t read_global_timer() override { return 0; }
  bool is_context_gone() override { return false; }
  bool is_all_else_waiting() override { return true; }

  // Runs one warp, which loads word `first + step * lane` from `base`, and stores it in word
  // `lane`. `between` comes after the address has been computed.
  void gather(std::uint64_t base, int first, int step, const std::string& between = "") {
    std::iota(words->begin(), words->end(), 0);
    const std::string body = R"(
        .reg .b32 lane, index, value; .reg .b64 array, offset, from, to;
        ld.param.u64 array, [base];
        mad.lo.s32 lane, %ctaid.x, 32, %tid.x;
        mad.lo.s32 index, lane, )" +
                             std::to_string(step) + ", " + std::to_string(first) + R"(;
        mul.wide.s32 offset, index, 4;
        add.s64 from, array, offset;)" +
                             between + R"(
        ld.global.u32 value, [from];
        mul.wide.u32 offset, lane, 4;
        add.s64 to, offset, )" +
                             std::to_string(kMiddle - (std::uint64_t{kWords} * 2)) + R"(;
        st.global.u32 [to], value;)";
    run(body, base, {1, 1, 1}, {32, 1, 1});
  }

  void run(const std::string& body, std::uint64_t base, ptx::Extent grid, ptx::Extent block) {
    const std::string text =
        ".version 8.0 .target sm_75 .address_size 64 .entry kernel(.param .u64 base) {" + body +
        "}";
    const ptx::Program program(std::make_shared<const ptx::Module>(std::vector{text}), nullptr);
    ptx::Launch launch{.kernel = program.find_kernel("kernel"), .grid = grid, .block = block};
    launch.arguments.resize(sizeof base);
    std::memcpy(launch.arguments.data(), &base, sizeof base);
    ptx::run_grid(launch, *this);
  }

  // Each thread computes `index`, and unless `check` branches, stores `index + 1` in that word.
  std::vector<std::uint32_t> mark(const std::string& index, const std::string& check,
                                  ptx::Extent grid, ptx::Extent block) {
    std::ranges::fill(*words, 0);
    run(R"(.reg .b32 block, size, thread, index, value; .reg .b64 array, offset, to; .reg .pred p;
           ld.param.u64 array, [base];
           mov.u32 block, %ctaid.x; mov.u32 size, %ntid.x; mov.u32 thread, %tid.x;)" +
            index + check + R"(
           mul.wide.s32 offset, index, 4; add.s64 to, array, offset;
           add.s32 value, index, 1; st.global.u32 [to], value;
           end: ret;)",
        kMiddle - (std::uint64_t{kWords} * 2), grid, block);
    return *words;
  }

  std::pair<ptx::FaultKind, std::uint32_t> fault_of(std::uint64_t base, int first, int step,
                                                    const std::string& between) {
    try {
      gather(base, first, step, between);
    } catch (const ptx::Fault& fault) {
      return {fault.kind, fault.location.thread[0]};
    }
    return {ptx::FaultKind::kTrap, UINT32_MAX};
  }

  // Nothing; an index that changes after its use; and a label, which stops the address being
  // folded.
  const std::vector<std::string> variants{"", "add.s32 index, index, 9;", "bra next; next:"};
  std::shared_ptr<std::vector<std::uint32_t>> words =
      std::make_shared<std::vector<std::uint32_t>>(kWords);
  bool is_read_only = false;
};

TEST_F(Addressing, EveryLaneGetsItsOwnWord) {
  for (const std::string& between : variants) {
    for (const int first : {-64, -20, -1, 0, 34}) {
      for (const int step : {-2, -1, 0, 1, 3}) {
        gather(kMiddle, first, step, between);
        for (int lane = 0; lane < 32; ++lane) {
          ASSERT_EQ((*words)[lane], (kWords / 2) + first + (step * lane))
              << first << " " << step << " " << between;
        }
      }
    }
  }
}

TEST_F(Addressing, TheLowestLaneThatFaultsIsReported) {
  using Kind = ptx::FaultKind;
  for (const std::string& between : variants) {
    is_read_only = false;
    EXPECT_EQ(fault_of(kMiddle, 97, 1, between), std::pair(Kind::kIllegalAddress, 31U));
    EXPECT_EQ(fault_of(kMiddle, 100, 5, between), std::pair(Kind::kIllegalAddress, 6U));
    EXPECT_EQ(fault_of(kMiddle, -120, -1, between), std::pair(Kind::kIllegalAddress, 9U));
    EXPECT_EQ(fault_of(kMiddle, 0, 1 << 30, between), std::pair(Kind::kIllegalAddress, 1U));
    EXPECT_EQ(fault_of(kMiddle + 2, 0, 1, between), std::pair(Kind::kMisalignedAddress, 0U));
    is_read_only = true;
    EXPECT_EQ(fault_of(kMiddle, 0, 1, between), std::pair(Kind::kWriteToReadOnly, 0U));
  }
}

// What `mark` leaves if the indices from `begin` to just before `end` are stored.
std::vector<std::uint32_t> marked(int begin, int end) {
  std::vector<std::uint32_t> words(Addressing::kWords);
  if (begin < end) std::iota(words.begin() + begin, words.begin() + end, begin + 1);
  return words;
}

TEST_F(Addressing, ABoundsCheckStopsExactlyTheThreadsPastTheEnd) {
  for (const char* index :
       {"mad.lo.s32 index, block, size, thread;", "mad.lo.s32 index, size, block, thread;",
        "mad.lo.s32 index, %ctaid.y, %ntid.y, %tid.y;"}) {
    const bool is_along_y = std::string_view(index).find(".y") != std::string_view::npos;
    for (const std::uint32_t threads : {16U, 32U, 48U, 64U}) {
      for (const std::uint32_t rows : {1U, 2U, 32U}) {
        if (threads * rows > 1024) continue;
        const auto grid = is_along_y ? ptx::Extent{1, 3, 1} : ptx::Extent{3, 1, 1};
        const auto block =
            is_along_y ? ptx::Extent{rows, threads, 1} : ptx::Extent{threads, rows, 1};
        const auto all = static_cast<int>(3 * threads);
        for (const int count : {-1, 0, 1, 20, 31, 32, 33, 40, 63, 64, 95, 96, 250}) {
          SCOPED_TRACE(testing::Message() << index << threads << "x" << rows << " " << count);
          const auto with = [&](const std::string& test, const std::string& guard) {
            return mark(index,
                        test + " p, index, " + std::to_string(count) + "; " + guard + " bra end;",
                        grid, block);
          };
          EXPECT_EQ(with("setp.ge.s32", "@p"), marked(0, std::min(count, all)));
          EXPECT_EQ(with("setp.ge.u32", "@p"), marked(0, count < 0 ? all : std::min(count, all)));
          EXPECT_EQ(with("setp.ge.s32", "@!p"), marked(std::max(count, 0), all));
          EXPECT_EQ(with("setp.lt.s32", "@p"), marked(std::max(count, 0), all));
        }
      }
    }
  }
}

TEST_F(Addressing, WhatOnlyResemblesABoundsCheckRunsAsWritten) {
  const std::string index = "mad.lo.s32 index, block, size, thread;";
  const auto with = [&](const std::string& check) {
    return mark(index, check, {3, 1, 1}, {32, 1, 1});
  };
  // The limit differs between lanes.
  EXPECT_EQ(with(".reg .b32 limit; mad.lo.s32 limit, thread, -3, 128;"
                 "setp.ge.s32 p, index, limit; @p bra end;")[90],
            0U);
  // The predicate is read again, after an earlier value.
  EXPECT_EQ(with("mov.pred p, 1; setp.ge.s32 p, index, 99; @p bra end; @p bra end;"),
            marked(0, 96));
  // Only some lanes compare.
  EXPECT_EQ(with(".reg .pred q; setp.lt.s32 q, index, 40; mov.pred p, 1;"
                 "@q setp.ge.s32 p, index, 99; @p bra end;"),
            marked(0, 40));
  EXPECT_EQ(with(".reg .pred q; setp.ge.s32 q, index, 40; mov.pred p, 1; @q bra join;"
                 "setp.ge.s32 p, index, 99; @p bra end; join: @p bra end;"),
            marked(0, 40));
  // The branch is on another predicate.
  EXPECT_EQ(with(".reg .pred q; setp.ge.s32 q, index, 40; setp.ge.s32 p, index, 99; @q bra end;"),
            marked(0, 40));
}

TEST_F(Addressing, WhatOnlyResemblesTheIndexInTheGridKeepsItsValue) {
  const auto with = [&](const std::string& operands) {
    return mark("mad.lo.s32 index, " + operands + ";", "", {3, 1, 1}, {32, 2, 1});
  };
  EXPECT_EQ(with("block, %ntid.y, thread"), marked(0, 36));
  EXPECT_EQ(with("block, block, thread"), marked(0, 36));
  EXPECT_EQ(with("%ctaid.y, size, thread"), marked(0, 32));
  EXPECT_EQ(with("block, size, %tid.y")[2], 0U);
  EXPECT_EQ(mark("mad.hi.s32 index, block, size, thread;", "", {3, 1, 1}, {32, 1, 1}),
            marked(0, 32));
}

TEST_F(Addressing, SharedMemoryEndsWhereTheBlocksDoes) {
  const auto through_tile = [](int first_byte) {
    return R"(.shared .align 4 .b8 tile[256]; .reg .b32 at;
      shl.b32 at, lane, 2; st.shared.u32 [at + 128], lane;
      shl.b32 at, index, 2; ld.shared.u32 value, [at + )" +
           std::to_string(first_byte) + R"(];
      mad.wide.s32 from, value, 4, array;)";
  };
  for (const int step : {0, 1}) {
    gather(kMiddle, 0, step, through_tile(128));
    EXPECT_EQ((*words)[30], (kWords / 2) + (step * 30));
  }
  using Kind = ptx::FaultKind;
  EXPECT_EQ(fault_of(kMiddle, 0, 1, through_tile(132)), std::pair(Kind::kIllegalAddress, 31U));
  EXPECT_EQ(fault_of(kMiddle, -1, 1, through_tile(0)), std::pair(Kind::kIllegalAddress, 0U));
  EXPECT_EQ(fault_of(kMiddle, 0, 1, through_tile(2)), std::pair(Kind::kMisalignedAddress, 0U));
}

}  // namespace
