// The overlay, snapshots, breakpoints, the channel, the recorder and diagnosis.
// In a shipping build all of this compiles and links, and returns WILY_ERROR_UNSUPPORTED.

#ifndef WILY_DEBUGGER_HPP
#define WILY_DEBUGGER_HPP

#include "world.hpp"

namespace wily {

/// Three flat lists for the game's renderer. Valid until the world's overlay is next drawn.
struct DebugDraw {
    explicit DebugDraw(const WilyDebugDraw& raw = {})
        : lines(raw.lines, raw.line_count),
          labels(raw.labels, raw.label_count),
          screen(raw.screen, raw.screen_count),
          agents(raw.agents, raw.agent_count) {}

    Span<WilyWorldLine> lines;
    Span<WilyWorldLabel> labels;
    Span<WilyScreenLine> screen;
    Span<WilyAgent> agents;
};

/// One person's view of a world: a viewpoint, a selected agent and categories.
struct Overlay : WilyOverlaySettings {
    Overlay() : WilyOverlaySettings{} { wily_overlay_settings_init(this, sizeof(WilyOverlaySettings)); }

    /// Turns a digit key's category on or off. Returns whether there is one: the digit is from 1 to 9.
    bool toggle(int digit) {
        if (digit < 1 || digit > 9) return false;
        categories ^= 1u << (digit - 1);
        return true;
    }

    Result<DebugDraw> draw(World& world) const {
        return detail::fetch<DebugDraw, WilyDebugDraw>(wily_overlay_draw, world.raw(), this);
    }
};

/// Valid until the world's next snapshot.
struct AgentSnapshot : WilyAgentSnapshot {
    explicit AgentSnapshot(const WilyAgentSnapshot& raw) : WilyAgentSnapshot(raw) {}

    const WilyDebugRow* begin() const { return rows; }
    const WilyDebugRow* end() const { return rows + row_count; }
};

/// Valid until the world's breakpoints are next listed.
struct Breakpoints {
    explicit Breakpoints(const WilyBreakpoints& raw)
        : items(raw.items, raw.count), hits(raw.hits, raw.hit_count), held(raw.held) {}

    Span<WilyBreakpointInfo> items;
    Span<WilyBreakpointHit> hits;
    std::uint64_t held;
};

/// Findings, and what they leave out: a log's damage, or how many of a running world's were dropped.
struct Findings {
    explicit Findings(const WilyFindings& raw) : items(raw.items, raw.count), damage(raw.damage, raw.damage_count) {}

    Span<WilyFinding> items;
    Span<WilyText> damage;
};

/// The default thresholds.
struct DiagnosisSettings : WilyDiagnosisSettings {
    DiagnosisSettings() : WilyDiagnosisSettings{} { wily_diagnosis_settings_init(this, sizeof(WilyDiagnosisSettings)); }
};

/// The default layout of a log.
struct RecorderSettings : WilyRecorderSettings {
    RecorderSettings() : WilyRecorderSettings{} { wily_recorder_settings_init(this, sizeof(WilyRecorderSettings)); }
};

/// What was found in one log.
class Diagnosis : public detail::Owner<WilyDiagnosis, wily_diagnosis_destroy> {
public:
    using Owner::Owner;

    static Result<Diagnosis> from_bytes(Bytes log, const WilyDiagnosisSettings& settings = DiagnosisSettings()) {
        return detail::fetch<Diagnosis, WilyDiagnosis*>(wily_diagnosis_create, log.data(), log.size(), &settings);
    }
    static Result<Diagnosis> from_file(std::string_view path,
                                       const WilyDiagnosisSettings& settings = DiagnosisSettings()) {
        return detail::fetch<Diagnosis, WilyDiagnosis*>(wily_diagnosis_create_from_file, text(path), &settings);
    }

    /// Valid until the diagnosis is destroyed.
    Result<Findings> findings() const {
        return detail::fetch<Findings, WilyFindings>(wily_diagnosis_get_findings, raw());
    }
};

/// The debugging calls of a world, which keeps their state and must outlive this. All begin off.
class Debugger {
public:
    explicit Debugger(World& world) : world_(world.raw()) {}

    static bool is_supported() { return wily_debugger_is_supported() != 0; }

    /// Once a frame, also while the game is paused, if the channel, the recorder or findings are on.
    Result<> update() { return result_of(wily_debugger_update(world_)); }
    Result<> set_name(std::string_view name) { return result_of(wily_debugger_set_name(world_, text(name))); }
    /// Clients are told the cause until the world's next reload.
    Result<> report_refused_reload(std::string_view cause) {
        return result_of(wily_debugger_report_refused_reload(world_, text(cause)));
    }
    Result<> name_category(WilyCategories category, std::string_view name) {
        return result_of(wily_overlay_name_category(world_, category, text(name)));
    }
    Result<AgentSnapshot> capture(WilyAgent agent, WilySections sections = WILY_SECTION_ALL) {
        return detail::fetch<AgentSnapshot, WilyAgentSnapshot>(wily_snapshot_capture, world_, agent, sections);
    }
    Result<Span<WilyNodeOutline>> outline(std::string_view brain) {
        auto found = detail::fetch<WilyBrainOutline>(wily_outline_get, world_, text(brain));
        if (!found) return found.error();
        return Span<WilyNodeOutline>(found->nodes, found->node_count);
    }
    Result<std::string_view> ask(std::string_view json) {
        auto reply = detail::fetch<WilyText>(wily_debugger_ask, world_, text(json));
        if (!reply) return reply.error();
        return view(reply.value());
    }

    // Breakpoints. An agent of zero is every agent.

    Result<WilyBreakpoint> set_breakpoint(std::string_view brain, std::string_view node, WilyAgent agent = 0,
                                          std::string_view condition = {}) {
        return detail::fetch<WilyBreakpoint>(wily_breakpoint_set, world_, text(brain), text(node), agent,
                                             text(condition));
    }
    Result<> clear_breakpoint(WilyBreakpoint id) { return result_of(wily_breakpoint_clear(world_, id)); }
    Result<> resume(WilyAgent agent = 0) { return result_of(wily_breakpoint_resume(world_, agent)); }
    Result<Breakpoints> breakpoints() {
        return detail::fetch<Breakpoints, WilyBreakpoints>(wily_breakpoint_get_all, world_);
    }

    // The channel.

    Result<std::uint16_t> listen(std::uint16_t port) {
        return detail::fetch<std::uint16_t>(wily_channel_listen, world_, port);
    }
    Result<std::uint16_t> listen_on(std::string_view address, std::uint16_t port) {
        return detail::fetch<std::uint16_t>(wily_channel_listen_on, world_, text(address), port);
    }
    Result<> stop_listening() { return result_of(wily_channel_stop_listening(world_)); }
    Result<> set_channel_enabled(bool enabled) { return result_of(wily_channel_set_enabled(world_, enabled)); }
    Result<> set_control(bool granted) { return result_of(wily_channel_set_control(world_, granted)); }
    Result<> set_token(std::string_view secret) { return result_of(wily_channel_set_token(world_, text(secret))); }
    Result<std::string> token() const { return detail::copy<std::string>(wily_channel_copy_token, world_); }
    /// The reply is valid until the next request.
    Result<Bytes> handle(Bytes request) {
        return detail::fetch_bytes(wily_channel_handle, world_, request.data(), request.size());
    }

    // The recorder, and the live diagnosis.

    Result<> start_recording(std::string_view path, const WilyRecorderSettings& settings = RecorderSettings()) {
        return result_of(wily_recorder_start(world_, text(path), &settings));
    }
    Result<> start_ring(std::size_t bytes, const WilyRecorderSettings& settings = RecorderSettings()) {
        return result_of(wily_recorder_start_ring(world_, bytes, &settings));
    }
    Result<std::vector<std::uint8_t>> dump() { return detail::copy_bytes(wily_recorder_dump, world_); }
    Result<> stop_recording() { return result_of(wily_recorder_stop(world_)); }
    Result<bool> is_recording() const { return detail::fetch<bool, WilyBool>(wily_recorder_is_recording, world_); }
    Result<> start_live_diagnosis(const WilyDiagnosisSettings& settings = DiagnosisSettings()) {
        return result_of(wily_diagnosis_start_live(world_, &settings));
    }
    Result<> stop_live_diagnosis() { return result_of(wily_diagnosis_stop_live(world_)); }
    Result<Findings> findings() { return detail::fetch<Findings, WilyFindings>(wily_diagnosis_get_live, world_); }

private:
    WilyWorld* world_;
};

}  // namespace wily

#endif  // WILY_DEBUGGER_HPP
