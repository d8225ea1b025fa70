#pragma once

#include "compose/transcriber.hpp"

namespace flatproof::compose {

/// Checks a file that has been written against its own layout and rules. Each error is a `BUILD` on
/// the line of the source that its row came from, and is added to the source's summary.
void check_written(const plan::Plan& target, const Transcriber& transcriber, engine::Input written,
                   unsigned threads, FindingSink& sink, Summary& summary);

/// Adds an error that comes after a load's own findings, and that keeps all of it from being
/// written.
void add_late_error(Finding finding, FindingSink& sink, Summary& summary);

}  // namespace flatproof::compose
