// Values as Blueprint passes them: fields and enums go by name, and not by place.

#pragma once

#include <string>
#include <vector>
#include <wily.hpp>

namespace wily::unreal {

struct Datum {
    Value value;
    /// The name of an enum's value. On the way in, it stands for `value.integer`.
    std::string word;
};

/// An argument of an action or a question, or a field of a candidate.
struct Field {
    std::string name;
    Datum datum;
};

/// `words` are the values of the enum, if that is its type.
inline Datum describe(const Value& value, Span<WilyText> words) {
    const auto place = static_cast<std::size_t>(value.as_enum().value_or(-1));
    return {value, place < words.size() ? std::string(view(words[place])) : ""};
}

inline std::vector<Field> describe(Span<WilyFieldInfo> declared, Span<WilyValue> values) {
    std::vector<Field> fields;
    for (std::size_t place = 0; place < values.size() && place < declared.size(); ++place) {
        const WilyFieldInfo& field = declared[place];
        // One that a reload has removed keeps its place, with no name.
        if (field.name.length == 0) continue;
        fields.push_back({std::string(view(field.name)), describe(values[place], {field.values, field.value_count})});
    }
    return fields;
}

/// The value to give to the key or the field that `declared` describes.
template <class Declaration>
Result<Value> resolve(const Datum& datum, const Declaration& declared) {
    if (datum.value.type != WILY_TYPE_ENUM) return datum.value;
    const std::string name(view(declared.name));
    if (declared.type != WILY_TYPE_ENUM) return Error{WILY_ERROR_WRONG_TYPE, "`" + name + "` is not an enum"};
    std::string known;
    for (std::size_t place = 0; place < declared.value_count; ++place) {
        const std::string_view word = view(declared.values[place]);
        if (word.empty()) continue;
        if (word == datum.word) return Value::of_enum(static_cast<std::int32_t>(place));
        known.append(known.empty() ? "" : ", ").append(word);
    }
    return Error{WILY_ERROR_UNKNOWN_NAME, "`" + name + "` has no value `" + datum.word + "`, only " + known};
}

inline Result<WilyKeyInfo> find_key(LibraryView library, std::string_view name) {
    const Result<WilyKey> key = library.key(name);
    if (!key) return key.error();
    return library.key_info(key.value());
}

/// Whether a call succeeded, without its value.
template <class T>
Result<> outcome_of(const Result<T>& result) {
    return result.ok() ? Result<>() : result.error();
}

}  // namespace wily::unreal
