#include "cli/delivery/commands.hpp"

namespace flatproof::cli {

const Delivery kDelivery{send, serve_mock, fetch, history, watch};

}  // namespace flatproof::cli
