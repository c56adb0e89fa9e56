#include "harness/explain/decoder.h"

#include <algorithm>
#include <array>
#include <utility>

#include "harness/model/failure.h"

namespace gpufault {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kSampleBytes = 512;

void refuse_if_not_text(std::string_view start) {
  constexpr std::array<std::pair<std::string_view, const char*>, 8> kSignatures{{
      {"\x1f\x8b", "it is compressed; pipe it in through zcat"},
      {"\x28\xb5\x2f\xfd", "it is compressed; pipe it in through zstdcat"},
      {"\xfd\x37zXZ", "it is compressed; pipe it in through xzcat"},
      {"BZh91AY", "it is compressed; pipe it in through bzcat"},
      {"PK\x03\x04", "it is a zip archive; pipe it in through unzip -p"},
      {"\x89PNG", "it is a picture; give the log as text"},
      {"\xff\xd8\xff", "it is a picture; give the log as text"},
      {"\177ELF", "it is a program or a core dump; give what the program printed"},
  }};
  for (const auto& [signature, problem] : kSignatures) {
    if (start.starts_with(signature)) throw UsageError(problem);
  }
}

void append_utf8(char32_t point, std::string& text) {
  if (point < 0x80) {
    if (point != 0) text += static_cast<char>(point);
    return;
  }
  if (point > 0x10ffff) point = 0xfffd;
  const unsigned tail = 1U + (point >= 0x800 ? 1U : 0U) + (point >= 0x10000 ? 1U : 0U);
  text += static_cast<char>((0xff80U >> tail) | (point >> (6 * tail)));
  for (unsigned left = tail; left-- > 0;)
    text += static_cast<char>(0x80U | ((point >> (6 * left)) & 0x3fU));
}

}  // namespace

Decoder::Encoding Decoder::encoding_of(std::string_view start) {
  refuse_if_not_text(start);
  if (start.starts_with("\xff\xfe\0\0"sv)) return {4, std::endian::little};
  if (start.starts_with("\0\0\xfe\xff"sv)) return {4, std::endian::big};
  if (start.starts_with("\xff\xfe")) return {2, std::endian::little};
  if (start.starts_with("\xfe\xff")) return {2, std::endian::big};
  // With no mark, as after `tail`, UTF-16 shows by the zero beside each ASCII letter.
  std::array<std::size_t, 2> zeros{};
  for (std::size_t at = 0; at < start.size(); ++at) zeros.at(at % 2) += start[at] == 0 ? 1 : 0;
  const auto [fewer, more] = std::minmax(zeros[0], zeros[1]);
  if (4 * more <= start.size() || 8 * fewer > more) return {};
  return {2, zeros[1] > zeros[0] ? std::endian::little : std::endian::big};
}

void Decoder::decode(std::string_view bytes, std::string& text) {
  if (encoding_) {
    convert(bytes, text);
    return;
  }
  held_ += bytes;
  if (held_.size() >= kSampleBytes) finish(text);
}

void Decoder::finish(std::string& text) {
  if (encoding_) return;
  encoding_ = encoding_of(std::string_view(held_).substr(0, kSampleBytes));
  convert(std::exchange(held_, {}), text);
}

void Decoder::convert(std::string_view bytes, std::string& text) {
  const auto [unit_bytes, order] = encoding_.value_or(Encoding{});
  if (unit_bytes == 1) {
    // Without its zeros, the UTF-16 that PowerShell's >> adds to a plain file reads well enough.
    const auto old_size = static_cast<std::ptrdiff_t>(text.size());
    text += bytes;
    if (bytes.find('\0') != std::string_view::npos)
      text.erase(std::remove(text.begin() + old_size, text.end(), '\0'), text.end());
    return;
  }
  held_ += bytes;
  std::size_t at = 0;
  for (; at + unit_bytes <= held_.size(); at += unit_bytes) {
    char32_t unit = 0;
    for (std::size_t index = 0; index < unit_bytes; ++index) {
      const std::size_t place = order == std::endian::big ? index : unit_bytes - 1 - index;
      unit = unit << 8U | static_cast<unsigned char>(held_[at + place]);
    }
    append_unit(unit, text);
  }
  held_.erase(0, at);
}

// Half of a surrogate pair is dropped.
void Decoder::append_unit(char32_t unit, std::string& text) {
  const char32_t high = std::exchange(high_surrogate_, 0);
  if (unit < 0xd800 || unit > 0xdfff) {
    append_utf8(unit, text);
  } else if (unit < 0xdc00) {
    high_surrogate_ = unit;
  } else if (high != 0) {
    append_utf8(0x10000 + ((high - 0xd800) << 10U) + (unit - 0xdc00), text);
  }
}

}  // namespace gpufault
