// Text for a terminal or a pipe.
#pragma once

#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>

namespace gpufault {

enum class Colour : std::uint8_t { kPlain, kGood, kBad, kCaution, kFaint, kStrong };

struct Terminal {
  bool is_interactive = false;  // a line can be redrawn
  bool has_colour = false;

  // Honours NO_COLOR and TERM=dumb.
  static Terminal of(std::FILE* stream);

  [[nodiscard]] std::string paint(std::string_view text, Colour colour) const;
};

// One line in which nothing acts on a terminal: controls and bad UTF-8 become \xNN.
std::string printable(std::string_view text);

// False, with errno set, if the text could not be written. A run goes on regardless: its result
// file matters more than its screen.
bool write_text(std::FILE* stream, std::string_view text);

// For a command whose output is its whole product. Throws std::system_error.
void print_or_throw(std::string_view text);

}  // namespace gpufault
