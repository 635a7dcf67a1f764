// What the debugger calls actors.

#include "Plain/WilyNames.h"
#include "game.h"

static const char* const watchers = R"(
wily: 1
keys: { probe: entity, friend: entity, beds: list }
trees: { watcher: { wait: 100 } }
)";

/// Whether a snapshot shows the name for a key that holds the entity.
static bool is_called(Game& game, WilyEntity entity, const std::string& name) {
    wily::World& world = game.subsystem()->GetHost()->world;
    const WilyAgent prober = world.spawn(world.library().brain("watcher").value(), 9999).value();
    world.set(prober, world.library().key("probe").value(), wily::Value::of_entity(entity)).value();
    const wily::AgentSnapshot snapshot = wily::Debugger(world).capture(prober, WILY_SECTION_DATA).value();
    const bool is_shown = std::any_of(snapshot.begin(), snapshot.end(), [&](const WilyDebugRow& row) {
        return wily::view(row.name) == "probe" && wily::view(row.detail).find(name) != std::string_view::npos;
    });
    world.despawn(prober).value();
    return is_shown;
}

static bool is_called(Game& game, const AActor* actor, const std::string& name) {
    return is_called(game, game.subsystem()->GetEntities().Find(actor), name);
}

SCENARIO(every_actor_that_becomes_an_entity_is_named_until_it_is_collected) {
    Game game(watchers);
    UScriptedAgent* watcher = game.agent("Pawn_0", "watcher");
    watcher->GetOwner()->label = "Watcher";
    AActor *player = game.agent("Player", "")->GetOwner(), *pal = game.spawn("Pal"), *bed = game.spawn("Bed");
    AActor *bell = game.spawn("Bell"), *holder = game.spawn("Holder"), *chest = game.spawn("Actor_7");
    chest->label = "Chest";
    watcher->SetActor("friend", pal);
    watcher->SetList("beds", {{UWilyValues::FromActor(bed), {}, {}}});
    UWilyWorldLibrary::ReportNoise(bell, {});
    EXPECT(UWilyWorldLibrary::TakeClaim(holder, {"", UWilyValues::FromActor(chest), 0}));
    game.play(1);

    for (AActor* actor : {watcher->GetOwner(), player, pal, bed, bell, holder, chest}) {
        const WilyEntity entity = game.subsystem()->GetEntities().Find(actor);
        const std::string name = text_of(actor->GetActorNameOrLabel());
        EXPECT(is_called(game, entity, name));
        actor->Destroy();
        game.play(2);
        EXPECT(!is_called(game, entity, name));
    }
}

SCENARIO(a_name_outlasts_a_deactivation_a_hidden_level_and_a_reload) {
    Game game(watchers);
    UScriptedAgent* player = game.agent("Player", "");
    ULevel* cellar = game.world->load_level();
    AActor* cat = game.place(cellar, "Cat");
    game.world->show(cellar);
    UWilyWorldLibrary::ReportNoise(cat, {});
    game.play();
    player->Deactivate();
    game.world->hide(cellar);
    game.subsystem()->ReloadAssets();
    game.play();
    EXPECT(is_called(game, player->GetOwner(), "Player") && is_called(game, cat, "Cat"));
}

SCENARIO(names_follow_their_actors_through_a_restore_that_renumbers_them) {
    FWilySave saved;
    const auto meet = [](Game& game, const char* name) {
        AActor* actor = game.spawn(name);
        actor->is_placed = true;
        UWilyAgentComponent::EntityOf(actor);
        return actor;
    };
    {
        Game game(watchers);
        for (const char* name : {"Gone", "Bob", "Ann"}) meet(game, name);
        EXPECT(game.subsystem()->SaveWorld(saved));
    }
    Game game;
    AActor *ann = meet(game, "Ann"), *bob = meet(game, "Bob");
    game.play();
    EXPECT(is_called(game, WilyEntity{1}, "Ann"));
    game.subsystem()->RestoreWorld(saved);
    game.play(1);
    EXPECT(is_called(game, ann, "Ann") && is_called(game, bob, "Bob") && !is_called(game, WilyEntity{1}, "Ann"));
}

SCENARIO(a_chosen_name_waits_for_the_assets_and_travels_with_its_actor) {
    Game game;
    AActor *player = game.agent("Pawn_0", "")->GetOwner(), *guard = game.agent("Pawn_1", "watcher")->GetOwner();
    UWilyMapLibrary::SetEntityName(player, "Hero");
    UWilyMapLibrary::SetEntityName(guard, "Captain");
    EXPECT(game.subsystem()->GetEntities().Find(player) == 0);
    write_file("Content/Wily/game.yaml", watchers);
    game.subsystem()->ReloadAssets();
    game.play();
    EXPECT(take_logged("Error", "no assets have loaded") == 1);
    EXPECT(is_called(game, player, "Hero") && is_called(game, guard, "Captain"));

    game.travel({player});
    game.play();
    EXPECT(is_called(game, player, "Hero"));
    UWilyMapLibrary::SetEntityName(player, "");
    game.play(1);
    EXPECT(is_called(game, player, "Pawn_0"));
}

SCENARIO(a_long_name_is_shortened_in_its_middle) {
    const auto times = [](int count, const char* text) {
        std::string repeated;
        while (count-- > 0) repeated += text;
        return repeated;
    };
    EXPECT(wily::unreal::fit_name(times(256, "門")) == times(256, "門"));
    EXPECT(wily::unreal::fit_name(times(255, "門") + "_7") == times(221, "門") + "..." + times(30, "門") + "_7");

    Game game(watchers);
    const std::string name = "Long" + times(300, "門");
    AActor *player = game.agent(name.c_str(), "")->GetOwner(), *guard = game.agent(name.c_str(), "watcher")->GetOwner();
    game.play();
    EXPECT(is_called(game, player, "Long門") && is_called(game, guard, "Long門"));
}
