// What libFuzzer runs, and what the tests run again on each input that is kept in `inputs`. A
// target takes any bytes. It fails by crashing, or by throwing anything but `Error`.
#pragma once

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>
#include <string_view>

namespace flatproof::targets {

void readers(std::string_view input);
void samples(std::string_view input);
void specs(std::string_view input);
void expressions(std::string_view input);
void patterns(std::string_view input);
void orchestrate(std::string_view input);
void wsdls(std::string_view input);
void answers(std::string_view input);

struct Target {
  std::string_view name;
  void (*run)(std::string_view input);
};

inline constexpr std::array<Target, 8> kAll{{{"readers", readers},
                                             {"samples", samples},
                                             {"specs", specs},
                                             {"expressions", expressions},
                                             {"patterns", patterns},
                                             {"orchestrate", orchestrate},
                                             {"wsdls", wsdls},
                                             {"answers", answers}}};

/// An input of several parts has a form feed between them.
inline std::string take_part(std::string_view& input) {
  std::string part(input.substr(0, input.find('\f')));
  input.remove_prefix(std::min(part.size() + 1, input.size()));
  return part;
}

inline std::size_t take_choice(std::string_view& input, std::size_t count) {
  if (input.empty()) return 0;
  const auto byte = static_cast<unsigned char>(input[0]);
  input.remove_prefix(1);
  return byte % count;
}

inline void require(bool holds, const std::string& otherwise) {
  if (!holds) throw std::logic_error(otherwise);
}

}  // namespace flatproof::targets
