#include "wsdl/source.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "spec/parse_expression.hpp"
#include "spec/read_value.hpp"
#include "spec/typing.hpp"
#include "value/text.hpp"

namespace flatproof::wsdl {
namespace {

using spec::Node;
using Kind = spec::Target::Kind;

/// For a value that reads no row.
class NoRow : public spec::Scope {
 public:
  [[nodiscard]] spec::Field field(const spec::ColumnRef& /*ref*/) const override {
    return {nullptr, {}};
  }
  [[nodiscard]] std::uint64_t row_number() const override { return 0; }
  [[nodiscard]] std::uint64_t sequence() const override { return 0; }
};

/// The one of these keys that a field has; null if it has none.
const Node* one_of(const Node& field, const Names& keys) {
  const Node* found = nullptr;
  for (const Node& entry : field.entries()) {
    if (!std::ranges::contains(keys, entry.key)) continue;
    if (found != nullptr)
      entry.fail(fmt::format("a field takes `{}` or `{}`, not both", found->key, entry.key));
    found = &entry;
  }
  return found;
}

class FieldReader {
 public:
  FieldReader(const spec::Spec& spec, spec::TableId table, const Node& field, Part& part,
              std::vector<Source>& sources)
      : spec_(spec),
        table_(table),
        field_(field),
        part_(part),
        type_(*part.element->type),
        sources_(sources) {}

  void run() {
    const Node* from = one_of(field_, {"column", "value", "expression", "references"});
    if (from == nullptr)
      field_.fail("a field needs a `column`, a `value`, an `expression` or `references`");
    if (type_.is_group()) {
      field_.get("to").fail(fmt::format("`{}` holds other elements, and no value", name()),
                            type_.children.empty() ? ""
                                                   : fmt::format("name one of them, as in {}/{}",
                                                                 name(), type_.children[0].name));
    }
    if (!type_.is_reference()) {
      if (const Node* key = one_of(field_, {"id_type", "references"}))
        key->fail(fmt::format("`{}` is not a reference, so it takes no `{}`", name(), key->key));
      part_.source = add(*from, {.value = {}, .target = *type_.value});
    } else if (from->key == "references") {
      read_list(*from);
    } else {
      part_.id_type = named_type("id_type", "type");
      part_.source = add(*from, {.value = {}, .target = *type_.find("ID")->type->value});
    }
    if (const Node* parent = one_of(field_, {"parent_id", "parent_column"})) {
      part_.parent_type = named_type("parent_type", "parent_type");
      part_.parent_id = add(*parent, {.value = {}});
    } else if (const Node* key = field_.find("parent_type")) {
      key->fail("`parent_type` needs a `parent_id` or a `parent_column`");
    }
  }

 private:
  [[nodiscard]] const std::string& name() const { return part_.element->name; }

  [[nodiscard]] std::string named_type(const char* key, const char* attribute) const {
    const Names& types = type_.id_types(attribute);
    const Node* stated = field_.find(key);
    if (types.empty() &&
        (!type_.is_reference() || type_.find("ID")->type->find(attribute) == nullptr))
      field_.fail(fmt::format("`{}` takes no parent", name()));
    if (stated == nullptr)
      field_.fail(fmt::format("`{}` needs its `{}`", name(), key),
                  "it takes " + listed(types, "or"));
    return types.empty() ? stated->name() : types[stated->index_in(types, "ID type")];
  }

  void read_list(const Node& column) {
    if (const Node* key = field_.find("id_type"))
      key->fail("each entry of `references` has its own ID type");
    if (part_.element->most != Element::kUnbounded || type_.id_types().empty())
      column.fail(fmt::format("`{}` does not take a list", name()),
                  "use `column`, with an `id_type`");
    part_.source =
        add(column,
            {.value = {}, .id_types = type_.id_types(), .needs_entry = part_.element->is_required});
  }

  [[nodiscard]] spec::Expression of_one_row(spec::Expression expression, const Node& where) const {
    if (has_aggregate(expression))
      where.fail(fmt::format("`{}` cannot come from a count or a sum", name()),
                 "send a column that states the total");
    return expression;
  }

  void require_convertible(const Node& from, const spec::Conversion& conversion) const {
    const spec::Expression& value = conversion.value;
    const spec::Column* column = value.op == spec::Expression::Op::column
                                     ? &spec_.table(value.column.table).column(value.column.column)
                                     : nullptr;
    const bool has_time = column != nullptr && column->type == spec::ColumnType::datetime;
    const bool is_typed_list = !conversion.id_types.empty() && value.type != spec::Type::text;
    if (!can_convert(value.type, conversion.target) || is_typed_list ||
        (has_time && conversion.target.kind == Kind::date)) {
      from.fail(fmt::format("`{}` takes {}, but this is {}", name(), describe(conversion.target),
                            has_time ? "a date and time" : name_of(value.type)));
    }
  }

  SourceId add(const Node& from, spec::Conversion conversion) {
    Source source{table_, field_.place, from.text_or_number(), {}};
    const bool is_literal = from.key == "value" || from.key == "parent_id";
    if (is_literal) {
      conversion.value = {.type = spec::Type::text, .text = from.scalar};
      source.spelling = toml_string(from.scalar);
    } else if (from.key == "expression") {
      conversion.value = of_one_row(parse_expression(from, spec_, table_), from);
    } else {
      const std::size_t dot = from.scalar.find('.');
      if (dot != std::string::npos && !spec_.table(table_).find_column(from.scalar) &&
          spec_.find_table(from.scalar.substr(0, dot)))
        from.fail(fmt::format("`{}` takes a column of `{}`, by its bare name", from.key,
                              spec_.table(table_).name),
                  "for one of another table, write expression = " + toml_string(from.scalar));
      const spec::ColumnId id = spec_.table(table_).column_named(from);
      const spec::Column& column = spec_.table(table_).column(id);
      conversion.value = column_as(type_of(column), {table_, id}, column);
      source.spelling = "`" + column.name + "`";
    }
    require_convertible(from, conversion);
    const Kind kind = conversion.target.kind;
    if (const auto id = conversion.column(); id && conversion.value.type == spec::Type::text &&
                                             (kind == Kind::date || kind == Kind::datetime))
      conversion.date = date_format_of(spec_, table_, *id);

    if (is_literal) {
      spec::Scratch scratch;
      const spec::Converted made = convert(conversion, NoRow(), scratch);
      if (made.text.empty())
        from.fail(
            fmt::format("this value for `{}` {}", name(),
                        made.problem.empty() ? "is blank" : made.problem.text(Reveal::values)));
      source.constant = made.text;
    }
    if (const Node* when = field_.find("when")) {
      conversion.when =
          of_one_row(parse_expression(*when, spec::Type::boolean, spec_, table_), *when);
      source.when_source = when->scalar;
      source.constant.reset();
    }
    source.conversion = std::make_shared<const spec::Conversion>(std::move(conversion));
    sources_.push_back(std::move(source));
    return to_u32(sources_.size() - 1);
  }

  const spec::Spec& spec_;
  spec::TableId table_;
  const Node& field_;
  Part& part_;
  const Type& type_;
  std::vector<Source>& sources_;
};

}  // namespace

void read_field(const spec::Spec& spec, spec::TableId table, const Node& field, Part& part,
                std::vector<Source>& sources) {
  FieldReader(spec, table, field, part, sources).run();
}

}  // namespace flatproof::wsdl
