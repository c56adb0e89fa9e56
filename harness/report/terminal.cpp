#include "harness/report/terminal.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <system_error>

namespace gpufault {
namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// The length of the harmless character that starts `text`, or 0.
std::size_t harmless_length(std::string_view text) {
  const auto byte = [&](std::size_t index) { return static_cast<unsigned char>(text[index]); };
  if (byte(0) < 0x80) return byte(0) >= ' ' && byte(0) != 0x7f ? 1 : 0;
  const auto length = static_cast<std::size_t>(std::countl_one(byte(0)));
  if (byte(0) < 0xc2 || byte(0) > 0xf4 || length > text.size()) return 0;
  for (std::size_t index = 1; index < length; ++index) {
    if (std::countl_one(byte(index)) != 1) return 0;
  }
  const bool is_c1_control = byte(0) == 0xc2 && byte(1) < 0xa0;
  // Overlong forms, surrogates, code points past the last, and two that XML forbids.
  const bool is_forbidden =
      (byte(0) == 0xe0 && byte(1) < 0xa0) || (byte(0) == 0xed && byte(1) >= 0xa0) ||
      (byte(0) == 0xf0 && byte(1) < 0x90) || (byte(0) == 0xf4 && byte(1) >= 0x90) ||
      (text.starts_with("\xef\xbf") && byte(2) >= 0xbe);
  return is_c1_control || is_forbidden ? 0 : length;
}

}  // namespace

Terminal Terminal::of(std::FILE* stream) {
  const bool is_interactive = isatty(fileno(stream)) != 0 && variable("TERM") != "dumb";
  return {.is_interactive = is_interactive,
          .has_colour = is_interactive && variable("NO_COLOR").empty()};
}

std::string Terminal::paint(std::string_view text, Colour colour) const {
  constexpr std::array kCodes{0, 32, 31, 33, 2, 1};  // in the order of Colour
  if (!has_colour || colour == Colour::kPlain) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes.at(static_cast<std::size_t>(colour)), text);
}

std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const std::size_t length = harmless_length(text);
    if (length > 0) {
      safe += text.substr(0, length);
    } else {
      safe += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return safe;
}

bool write_text(std::FILE* stream, std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() &&
         std::fflush(stream) == 0;
}

void print_or_throw(std::string_view text) {
  if (!write_text(stdout, text)) {
    throw std::system_error(errno, std::generic_category(), "cannot write the output");
  }
}

}  // namespace gpufault
