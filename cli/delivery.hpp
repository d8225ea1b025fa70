#pragma once

#include "cli/commands.hpp"

// The commands that need HTTP, TLS or SQLite. Loading those libraries takes as long as checking a
// megabyte does, so they live in a second program, to which `flatproof` hands these commands over.
namespace flatproof::cli {

struct Destination {
  bool is_mock = false;
  std::string tenant;
  std::string endpoint;
  double seconds = 300;
};

struct SendOptions {
  Destination to;
  std::string ledger;
  unsigned calls = 4;
  bool verifies = false;
  std::string results;
  std::string requests;
  Names waiting;
  Names saved;
  Names not_saved;
};

struct MockOptions {
  Names wsdl_files;
  int port = 0;
  std::string tenant;
};

struct WatchOptions {
  std::string folder;
  std::string sample;
  bool has_subfolders = false;
  std::string since;
  Names patterns;
  Names excluded;
  Names columns;
  std::uint64_t batch_size = 1000;
  bool runs_once = false;
  std::string on_mismatch = "skip";
  std::string reports;
  std::string command;
};

struct Delivery {
  Exit (*send)(const Job& job, const SendOptions& options, const Console& console);
  Exit (*mock)(const MockOptions& options, const Console& console);
  Exit (*fetch)(const Job& job, const Destination& from, const Console& console);
  Exit (*history)(const Job& job, const std::string& ledger, const Console& console);
  Exit (*watch)(Job job, WatchOptions options, const SendOptions& sending, const Console& console);
};

/// Only the second program links this.
extern const Delivery kDelivery;

/// Replaces this process with the second program. Throws `Error` if that is not beside this one.
[[noreturn]] void hand_over(Names arguments);

}  // namespace flatproof::cli
