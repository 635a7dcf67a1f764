// The recorder, the channel and the Gameplay Debugger.

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include "Plain/WilyMarkup.h"
#include "game.h"

static const char* const sentries = R"(
wily: 1
keys: { enemy: entity }
actions: { attack: { victim: entity }, patrol: {} }
senses: { eyes: { sight: { radius: 10 }, bind: { threat: { target: enemy } } } }
trees: { sentry: { priority: [{ while: enemy is set, do: attack, with: { victim: enemy } }, { do: patrol }] } }
)";

static bool holds(const std::string& text, const char* part) { return text.find(part) != text.npos; }

/// Twenty frames, in which a sentry patrols, sees a player, is deactivated and returns.
static void play_a_chase(Game& game) {
    UScriptedAgent* sentry = game.agent("Sentry", "sentry", "eyes");
    game.play(5);
    sentry->FinishAction(sentry->started.Ticket, true);
    game.agent("Player", "")->GetOwner()->location.X = 500;
    game.play(5);
    sentry->Deactivate();
    game.play(5);
    sentry->Activate();
    game.play(5);
}

static bool replays_the_chase(const std::string& log) {
    const std::string path = " Saved/Wily/" + log + ".wlog";
    return run_wily(("replay --json" + path).c_str()) == "{\"identical\":true,\"ticks\":20}\n" &&
           holds(run_wily(("export" + path).c_str()), "attack");
}

SCENARIO(the_settings_record_a_log_that_replays) {
    settings().Recording = EWilyRecording::File;
    {
        Game game(sentries);
        play_a_chase(game);
    }
    EXPECT(replays_the_chase("Keep-2030.01.02-03.04.05"));
}

SCENARIO(the_console_records_to_a_file) {
    Game game(sentries);
    game.console("wily.Record", {"chase"});
    play_a_chase(game);
    game.console("wily.StopRecording");
    game.play();
    EXPECT(replays_the_chase("chase"));
}

SCENARIO(the_console_dumps_a_ring) {
    Game game(sentries);
    game.console("wily.Dump");
    EXPECT(take_logged("Error", "") == 1);
    game.console("wily.RecordRing");
    play_a_chase(game);
    game.console("wily.Dump", {"ring.wlog"});
    EXPECT(replays_the_chase("ring"));
}

/// The port that the log says was opened, or zero.
static int take_logged_port() {
    int port = 0;
    for (const std::string& line : engine_log) std::sscanf(line.c_str(), "Display: wily view --attach %d", &port);
    take_logged("Display", "");
    return port;
}

/// The reply that a tool gets while the game plays on. Both texts are shorter than 128 bytes.
static std::string ask_channel(Game& game, int port, const std::string& token, const std::string& request) {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_port = htons(static_cast<std::uint16_t>(port));
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    const int client = socket(AF_INET, SOCK_STREAM, 0);
    std::string reply;
    if (port != 0 && connect(client, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0) {
        const std::string sizes{1, 0, static_cast<char>(token.size()), 0, static_cast<char>(request.size()), 0, 0, 0};
        const std::string message = "WILY" + sizes + token + request;
        send(client, message.data(), message.size(), MSG_NOSIGNAL);
        for (int tries = 0; tries < 2000 && reply.empty(); ++tries) {
            game.play(1);
            char bytes[4096];
            const ssize_t count = recv(client, bytes, sizeof bytes, MSG_DONTWAIT);
            if (count > 0) reply.assign(bytes, count);
            usleep(1000);
        }
    }
    close(client);
    return reply;
}

SCENARIO(the_settings_open_a_channel_that_answers_while_the_game_is_paused) {
    settings().bListen = true;
    settings().Port = 0;
    settings().Token = "secret";
    Game game(sentries);
    game.agent("Sentry", "sentry");
    game.play(3);
    game.world->is_paused = true;
    const int port = take_logged_port();
    const std::string status = ask_channel(game, port, "secret", R"("status")");
    EXPECT(holds(status, R"("name":"Keep")") && holds(status, R"("has_control":false)"));
    EXPECT(holds(status, R"("micros":300000,)"));
    EXPECT(holds(ask_channel(game, port, "guess", R"("status")"), "token"));
}

SCENARIO(the_console_opens_and_closes_the_channel) {
    settings().Token = "secret";
    settings().bAllowControl = true;
    Game game(sentries);
    game.console("wily.Listen", {"0x"});
    EXPECT(take_logged("Error", "A port is a number") == 1);
    game.console("wily.Listen", {"0"});
    EXPECT(holds(ask_channel(game, take_logged_port(), "secret", R"("status")"), R"("has_control":true)"));
    game.console("wily.StopListening");
    EXPECT(take_logged("Display", "Closed the channel") == 1);
}

SCENARIO(the_gameplay_debugger_shows_the_debug_actor) {
    Game game(sentries);
    UScriptedAgent* sentry = game.agent("Sentry", "sentry", "eyes");
    auto* viewer = game.spawn<APlayerController>("Viewer");
    game.play();
    const auto category = IGameplayDebugger::Get().categories.at("Wily").make();
    const auto collect = [&] {
        category->text.clear();
        category->shapes = 0;
        category->CollectData(viewer, sentry->GetOwner());
    };
    collect();
    FGameplayDebuggerCanvasContext canvas;
    category->DrawData(viewer, canvas);
    EXPECT(holds(canvas.printed, "Sentry") && holds(category->text, "patrol"));

    // The sixth category is the shapes of senses.
    const bool had_shapes = category->shapes > 4;
    category->keys.at("6")();
    collect();
    EXPECT((category->shapes > 4) != had_shapes);
}

SCENARIO(looking_at_an_actor_changes_no_later_hash) {
    const auto hash_of_chase = [](bool is_watched) {
        Game game(sentries);
        auto* viewer = game.spawn<APlayerController>("Viewer");
        AActor* rock = game.spawn<AActor>("Rock", {0, 300, 0});
        if (is_watched) IGameplayDebugger::Get().categories.at("Wily").make()->CollectData(viewer, rock);
        play_a_chase(game);
        return UWilyWorldLibrary::GetStateHash(game.world);
    };
    EXPECT(hash_of_chase(true) == hash_of_chase(false));
}

SCENARIO(the_overlays_braces_are_not_taken_for_colours) {
    EXPECT(wily::unreal::markup(wily::text("with {to: x}"), {1, 20, 255, 255}) == "{R=1,G=20,B=255}with (to: x)");
}
