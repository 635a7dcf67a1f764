#pragma once

#include "WilyDatum.h"

namespace wily::unreal {

struct Candidate {
    WilyEntity entity;
    WilyVec3 position;
    /// In any order. Those that are left out have their starting values.
    std::vector<Field> fields;
};

/// One key of an agent, a group or the world. Valid until the world is reloaded.
class Key {
public:
    Key(World& world, WilyOwner owner, const WilyKeyInfo& info) : world_(world), owner_(owner), info_(info) {}

    Result<> set(const Datum& datum) {
        const Result<Value> value = resolve(datum, info_);
        return value ? world_.set(owner_, info_.key, value.value()) : value.error();
    }
    Result<> clear() { return world_.clear(owner_, info_.key); }
    Result<> fire() { return world_.fire(owner_, info_.key); }

    /// WILY_TYPE_UNSET takes any type.
    Result<Datum> get(WilyValueType wanted) const {
        if (wanted != WILY_TYPE_UNSET && wanted != info_.type) {
            return Error{WILY_ERROR_WRONG_TYPE, "`" + name() + "` was read as a type that it does not have"};
        }
        const Result<Value> value = world_.get(owner_, info_.key);
        if (!value) return value.error();
        return describe(value.value(), {info_.values, info_.value_count});
    }

    Result<> set_list(const std::vector<Candidate>& candidates) {
        std::vector<WilyCandidate> places;
        std::vector<Value> rows;
        for (const Candidate& each : candidates) {
            const Result<std::vector<Value>> row = row_of(each.fields);
            if (!row) return row.error();
            places.push_back({each.entity, each.position, {}, 0});
            rows.insert(rows.end(), row->begin(), row->end());
        }
        return world_.set_list_with_fields(owner_, info_.key, places, rows);
    }

    Result<std::vector<Candidate>> list() const {
        const Result<std::vector<WilyCandidate>> places = world_.list(owner_, info_.key);
        if (!places) return places.error();
        const std::vector<Value> rows = world_.list_fields(owner_, info_.key).value_or({});
        std::vector<Candidate> candidates;
        for (const WilyCandidate& each : places.value()) {
            const Span<WilyValue> row(rows.data() + candidates.size() * info_.field_count, info_.field_count);
            candidates.push_back({each.entity, each.position, describe({info_.fields, info_.field_count}, row)});
        }
        return candidates;
    }

    Result<> put(const Candidate& candidate) {
        const Result<std::vector<Value>> row = row_of(candidate.fields);
        if (!row) return row.error();
        return world_.put_candidate(owner_, info_.key, candidate.entity, candidate.position, row.value());
    }
    Result<> move(WilyEntity entity, WilyVec3 to) { return world_.move_candidate(owner_, info_.key, entity, to); }
    Result<> remove(WilyEntity entity) { return outcome_of(world_.remove_candidate(owner_, info_.key, entity)); }
    Result<> set_field(WilyEntity entity, const Field& field) {
        const Result<Cell> cell = cell_of(field);
        return cell ? world_.set_candidate_field(owner_, info_.key, entity, cell->place, cell->value) : cell.error();
    }

private:
    struct Cell {
        std::uint32_t place;
        Value value;
    };

    std::string name() const { return std::string(view(info_.name)); }

    Result<Cell> cell_of(const Field& field) const {
        for (std::uint32_t place = 0; place < info_.field_count; ++place) {
            if (field.name.empty() || view(info_.fields[place].name) != field.name) continue;
            const Result<Value> value = resolve(field.datum, info_.fields[place]);
            if (!value) return value.error();
            return Cell{place, value.value()};
        }
        return Error{WILY_ERROR_UNKNOWN_NAME, "`" + name() + "` has no field `" + field.name + "`"};
    }

    Result<std::vector<Value>> row_of(const std::vector<Field>& fields) const {
        std::vector<Value> row(info_.field_count);
        for (const Field& field : fields) {
            const Result<Cell> cell = cell_of(field);
            if (!cell) return cell.error();
            row[cell->place] = cell->value;
        }
        return row;
    }

    World& world_;
    WilyOwner owner_;
    WilyKeyInfo info_;
};

}  // namespace wily::unreal
