#include "harness/runner/wrapper.h"

#include <unistd.h>

#include <cctype>
#include <filesystem>
#include <sstream>

#include "harness/model/failure.h"
#include "harness/runner/process.h"

namespace gpufault {
namespace {

std::vector<std::string> split_words(const std::string& command) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = '\0';
  for (std::size_t index = 0; index < command.size(); ++index) {
    const char letter = command[index];
    if (quote == '\0' && std::isspace(static_cast<unsigned char>(letter)) != 0) {
      in_word = false;
      continue;
    }
    if (!in_word) words.emplace_back();
    in_word = true;
    if (letter == quote || (quote == '\0' && (letter == '\'' || letter == '"'))) {
      quote = letter == quote ? '\0' : letter;
    } else if (letter == '\\' && quote != '\'' && index + 1 < command.size()) {
      words.back() += command[++index];
    } else {
      words.back() += letter;
    }
  }
  if (quote != '\0') throw UsageError("--wrap has a quote that is not closed: " + command);
  return words;
}

bool is_program(const std::filesystem::path& path) {
  return access(path.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(path);
}

std::string find_program(const std::string& name) {
  if (name.find('/') != std::string::npos) {
    if (is_program(name)) return name;
  } else {
    std::istringstream folders(inherited_variables()["PATH"]);
    for (std::string folder; std::getline(folders, folder, ':');) {
      const std::filesystem::path candidate = std::filesystem::path(folder) / name;
      if (is_program(candidate)) return candidate;
    }
  }
  throw UsageError("--wrap: there is no program '" + name + "'");
}

}  // namespace

std::vector<std::string> parse_wrapper(const std::string& command) {
  std::vector<std::string> words = split_words(command);
  if (words.empty()) throw UsageError("--wrap needs a command");
  words.front() = find_program(words.front());
  return words;
}

}  // namespace gpufault
