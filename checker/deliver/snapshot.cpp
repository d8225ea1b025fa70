#include "deliver/snapshot.hpp"

namespace flatproof::deliver {
namespace {

constexpr std::size_t kPiece = 256U << 10U;

class Copy : public read::Source {
 public:
  Copy(Database& pieces, std::int64_t first, std::uint64_t size)
      : pieces_(pieces), first_(first), size_(size) {}

  std::size_t read(std::span<char> buffer) override {
    std::size_t filled = 0;
    while (filled < buffer.size() && offset_ < size_) {
      auto row = pieces_.query("SELECT bytes FROM piece WHERE rowid = ?",
                               {first_ + static_cast<std::int64_t>(offset_ / kPiece)});
      if (!row.next()) throw Error("the private copy of the data has been damaged");
      const std::size_t size =
          row.text(0).copy(&buffer[filled], buffer.size() - filled, offset_ % kPiece);
      filled += size;
      offset_ += size;
    }
    return filled;
  }

  [[nodiscard]] std::optional<std::uint64_t> size() const override { return size_; }

 private:
  Database& pieces_;
  std::int64_t first_;
  std::uint64_t size_;
  std::uint64_t offset_ = 0;
};

}  // namespace

Snapshot::Snapshot() : pieces_("", {"snapshot", 0, 0, "CREATE TABLE piece (bytes)"}) {}

void Snapshot::add(std::span<engine::Input> load) {
  std::vector<File>& files = loads_.emplace_back();
  std::string piece(kPiece, '\0');
  for (const engine::Input& input : load) {
    File& file = files.emplace_back(File{input.name, pieces_.last_id() + 1});
    for (std::size_t size = kPiece; size == kPiece; file.size += size) {
      size = input.source->read(piece);
      pieces_.run("INSERT INTO piece VALUES (CAST(? AS BLOB))",
                  {std::string_view(piece).substr(0, size)});
    }
  }
}

std::vector<engine::Input> Snapshot::open(std::size_t load) {
  std::vector<engine::Input> inputs;
  for (const File& file : loads_[load])
    inputs.push_back({file.name, std::make_unique<Copy>(pieces_, file.first_piece, file.size)});
  return inputs;
}

}  // namespace flatproof::deliver
