// Turns a saved log's bytes into UTF-8, a chunk at a time.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gpufault {

class Decoder {
 public:
  // Both append to `text`, and throw UsageError for a compressed file or a picture.
  void decode(std::string_view bytes, std::string& text);
  void finish(std::string& text);

 private:
  struct Encoding {
    std::size_t unit_bytes = 1;
    std::endian order = std::endian::little;
  };

  static Encoding encoding_of(std::string_view start);
  void convert(std::string_view bytes, std::string& text);
  void append_unit(char32_t unit, std::string& text);

  std::optional<Encoding> encoding_;
  std::string held_;  // the start, until it shows the encoding; after that, part of a unit
  char32_t high_surrogate_ = 0;
};

}  // namespace gpufault
