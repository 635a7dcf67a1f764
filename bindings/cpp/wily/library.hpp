// Loading assets, and looking names up in them.

#ifndef WILY_LIBRARY_HPP
#define WILY_LIBRARY_HPP

#include "result.hpp"

namespace wily {

/// The errors or the warnings of one load.
class Diagnostics : public detail::Owner<WilyDiagnostics, wily_diagnostics_destroy> {
public:
    using Owner::Owner;

    Span<WilyDiagnostic> list() const {
        WilyDiagnosticList found{};
        if (raw()) wily_diagnostics_get_list(raw(), &found);
        return {found.items, found.count};
    }
};

/// False for a scene or a script. A file with a mistake counts as an asset, so that loading reports it.
inline Result<bool> is_asset(const WilySource& source) {
    return detail::fetch<bool, WilyBool>(wily_source_is_asset, &source);
}

/// A library that something else owns.
class LibraryView {
public:
    explicit LibraryView(const WilyLibrary* library = nullptr) : library_(library) {}

    const WilyLibrary* raw() const { return library_; }

    Result<WilyKey> key(std::string_view name) const { return find(wily_library_find_key, name); }
    Result<WilyAction> action(std::string_view name) const { return find(wily_library_find_action, name); }
    Result<WilyBrain> brain(std::string_view name) const { return find(wily_library_find_brain, name); }
    Result<WilyTeam> team(std::string_view name) const { return find(wily_library_find_team, name); }
    Result<WilySenses> senses(std::string_view name) const { return find(wily_library_find_senses, name); }

    Result<Value> enum_value(WilyKey of_key, std::string_view name) const {
        return detail::fetch<Value, WilyValue>(wily_library_find_enum_value, raw(), of_key, text(name));
    }

    /// The name of a key, an action, a brain, a team or a sense profile.
    Result<std::string> name_of(std::uint64_t id) const {
        return detail::copy<std::string>(wily_library_copy_name, raw(), id);
    }

    Result<WilyKeyInfo> key_info(WilyKey id) const {
        return detail::fetch<WilyKeyInfo>(wily_library_get_key, raw(), id);
    }
    /// A question's parameters. Any other key has none.
    Result<Span<WilyFieldInfo>> parameters(WilyKey id) const {
        return detail::fetch_items<WilyFieldInfo, WilyParameters>(wily_library_get_parameters, raw(), id);
    }
    Result<WilyActionInfo> action_info(WilyAction id) const {
        return detail::fetch<WilyActionInfo>(wily_library_get_action, raw(), id);
    }

    Span<WilyKeyInfo> keys() const { return {contents().keys, contents().key_count}; }
    Span<WilyActionInfo> actions() const { return {contents().actions, contents().action_count}; }
    Span<WilyBrainInfo> brains() const { return {contents().brains, contents().brain_count}; }

private:
    template <class Function>
    Result<std::uint64_t> find(Function function, std::string_view name) const {
        return detail::fetch<std::uint64_t>(function, raw(), text(name));
    }

    WilyLibraryContents contents() const {
        return detail::fetch<WilyLibraryContents>(wily_library_get_contents, raw()).value_or({});
    }

    const WilyLibrary* library_;
};

/// Keys, actions and brains, checked and compiled. What is made from it may outlive it.
///
/// Loading also checks wily.h against the libwily that is running. `diagnostics` receives every error, or on
/// success every warning.
class Library : public LibraryView {
public:
    Library() = default;
    /// Takes over what a C call made.
    explicit Library(WilyLibrary* library) : LibraryView(library), owner_(library) {}
    Library(Library&& other) noexcept { *this = std::move(other); }
    Library& operator=(Library&& other) noexcept {
        owner_ = std::move(other.owner_);
        other.LibraryView::operator=(LibraryView());
        LibraryView::operator=(LibraryView(owner_.raw()));
        return *this;
    }

    static Result<Library> load(Span<WilySource> sources, Diagnostics* diagnostics = nullptr) {
        return load_with(wily_library_load, sources.data(), sources.size(), diagnostics);
    }

    /// One asset, in YAML or JSON.
    static Result<Library> from_text(std::string_view asset, Diagnostics* diagnostics = nullptr) {
        return load({WilySource{text("asset"), text(asset)}}, diagnostics);
    }

    /// Paths are UTF-8 on every system.
    static Result<Library> from_files(const Texts& paths, Diagnostics* diagnostics = nullptr) {
        return load_with(wily_library_load_files, paths.data(), paths.size(), diagnostics);
    }

    static Result<Library> from_file(std::string_view path, Diagnostics* diagnostics = nullptr) {
        return from_files({path}, diagnostics);
    }

private:
    template <class Function, class Item>
    static Result<Library> load_with(Function function, const Item* items, std::size_t count,
                                     Diagnostics* diagnostics) {
        if (Result<> matched = result_of(wily_version_check(WILY_VERSION)); !matched) return matched.error();
        WilyDiagnostics* found = nullptr;
        Result<Library> library = detail::fetch<Library, WilyLibrary*>(
            [&](WilyLibrary** out) { return function(items, count, out, diagnostics ? &found : nullptr); });
        if (diagnostics) *diagnostics = Diagnostics(found);
        return library;
    }

    detail::Owner<WilyLibrary, wily_library_destroy> owner_;
};

}  // namespace wily

#endif  // WILY_LIBRARY_HPP
