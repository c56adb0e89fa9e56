// Flags whose bad values get one plain message.
#pragma once

#include <CLI/App.hpp>
#include <algorithm>
#include <sstream>
#include <string>

#include "harness/model/failure.h"
#include "harness/model/text.h"
#include "harness/wire/enum_names.h"

namespace gpufault::commands {

template <typename Number>
Number parse_number(const std::string& flag, const std::string& text, Number least, Number most) {
  const auto value = model::to_number<Number>(text);
  if (value && *value >= least && *value <= most) return *value;
  std::ostringstream message;
  message << flag << " takes a " << (std::is_integral_v<Number> ? "whole " : "") << "number from "
          << least << " to " << most << ", not '" << text << "'";
  throw model::UsageError(message.str());
}

template <NamedEnum Enum>
std::string choices_of() {
  std::string choices;
  for (const char* name : names_of(Enum{}))
    choices.append(choices.empty() ? "" : ", ").append(name);
  return choices;
}

template <NamedEnum Enum>
Enum parse_choice(const std::string& flag, const std::string& text, const char* also = "") {
  if (const auto value = parse_name<Enum>(text)) return *value;
  throw model::UsageError(flag + " takes one of " + also + choices_of<Enum>() + ", not '" + text +
                          "'");
}

// `store` gets the flag's value as text.
template <typename Store>
void add_value_flag(CLI::App& parser, const std::string& flag, const std::string& value_name,
                    const std::string& help, const Store& store) {
  parser.add_option_function<std::string>(flag, store, help)
      ->type_name(value_name)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

inline void add_text_flag(CLI::App& parser, const std::string& flag, const std::string& value_name,
                          const std::string& help, std::optional<std::string>& value) {
  add_value_flag(parser, flag, value_name, help,
                 [&value](const std::string& text) { value = text; });
}

template <typename Number>
void add_number_flag(CLI::App& parser, const std::string& flag, const std::string& help,
                     Number& value, Number least, Number most) {
  std::ostringstream with_default;
  with_default << help << " (default " << value << ")";
  add_value_flag(parser, flag, "N", with_default.str(), [=, &value](const std::string& text) {
    value = parse_number(flag, text, least, most);
  });
}

template <NamedEnum Enum>
void add_choice_flag(CLI::App& parser, const std::string& flag, const std::string& help,
                     Enum& value) {
  add_value_flag(parser, flag, "NAME",
                 help + ": " + choices_of<Enum>() + " (default " + name_of(value) + ")",
                 [=, &value](const std::string& text) { value = parse_choice<Enum>(flag, text); });
}

// Takes a list with commas, and may be given more than once.
template <NamedEnum Enum>
void add_choices_flag(CLI::App& parser, const std::string& flag, const std::string& help,
                      std::vector<Enum>& values) {
  const auto store = [=, &values](const std::vector<std::string>& names) {
    for (const std::string& name : names) {
      const Enum value = parse_choice<Enum>(flag, name);
      if (std::ranges::count(values, value) == 0) values.push_back(value);
    }
  };
  parser
      .add_option_function<std::vector<std::string>>(flag, store, help + ": " + choices_of<Enum>())
      ->type_name("NAME,NAME")
      ->delimiter(',')
      ->allow_extra_args(false);
}

}  // namespace gpufault::commands
