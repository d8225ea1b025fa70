#include "compose/row_stream.hpp"

namespace flatproof::compose {
namespace {

constexpr std::size_t kPiece = 128U << 10U;

}  // namespace

RowStream::RowStream(const plan::Plan& plan, spec::LayoutId layout, ByteSink sink)
    : sink_(std::move(sink)), writer_(plan.spec, layout), assembler_(plan, layout) {
  const std::string& encoding = plan.spec.layouts[layout].framing.encoding;
  if (encoding != "utf-8") encode_ = read::encoder(encoding);
}

void RowStream::append(Row row) {
  assembler_.append(std::move(row));
  tails_.emplace_back();
  drain(kPiece);
}

void RowStream::pass(PlacedRow& placed) {
  assembler_.pass(placed);
  drain(kPiece);
  end_line((tails_.empty() ? text_ : tails_.back()) += *placed.row.written);
}

void RowStream::end_line(std::string& text) const {
  if (counts_line_end_ && text.ends_with("  ")) text.resize(text.size() - 2);
  text += writer_.line_end();
}

void RowStream::finish(const std::optional<Row>& padding) {
  constexpr int kMostPadding = 100;
  assembler_.close_to(1);
  const Assembler::Position unpadded = assembler_.position();
  for (int rows = 0; padding && assembler_.settle(); ++rows) {
    if (rows == kMostPadding) {
      assembler_.rewind(unpadded);
      break;
    }
    assembler_.append(*padding);
    tails_.emplace_back();
  }
  assembler_.close_to(0);
  drain(0);
}

void RowStream::drain(std::size_t least) {
  if (!tails_.empty()) {
    assembler_.take([&](const Row& row) {
      writer_.append(row, text_);
      end_line(text_);
      text_ += tails_.front();
      tails_.pop_front();
    });
  }
  if (text_.size() < least) return;
  if (encode_) text_ = encode_(text_);
  sink_(text_);
  text_.clear();
}

bool is_padding(const spec::Structure& structure, spec::Structure::StateId id) {
  const spec::Structure::State& state = structure.states[id];
  return state.role == spec::Structure::Role::control && state.may_end &&
         state.groups.size() == 1 && state.moves.size() == 1 && state.moves[0].to == id;
}

}  // namespace flatproof::compose
