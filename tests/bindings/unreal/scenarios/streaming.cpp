// Actors of levels that are hidden and shown.

#include "game.h"

static const char* const tavern = R"(
wily: 1
slots: { seat: { capacity: 1 } }
actions: { sit: {} }
trees: { guest: { claim: { slot: seat }, do: sit } }
)";

SCENARIO(an_actor_with_no_agent_gives_up_its_claims_and_its_pose_when_its_level_is_hidden) {
    Game game(tavern);
    ULevel* cellar = game.world->load_level();
    AActor *cat = game.place(cellar, "Cat"), *dog = game.spawn("Dog");
    game.world->show(cellar);
    EXPECT(UWilyWorldLibrary::TakeClaim(cat, {"seat", {}, 0}));
    EXPECT(UWilyWorldLibrary::TakeClaim(dog, {"", UWilyValues::FromId(1), 0}));
    UWilyWorldLibrary::ReportNoise(cat, {});
    game.agent("Guest", "guest");
    game.play();
    EXPECT_CALLS("");

    game.world->hide(cellar);
    game.play();
    EXPECT_CALLS("Guest+sit");
    EXPECT(UWilyWorldLibrary::GetHoldings(game.world, dog).Num() == 1);
    EXPECT(!game.subsystem()->GetHost()->world.entity_info(UWilyAgentComponent::EntityOf(cat)).value_or({}).has_pose);
}

SCENARIO(an_agent_gives_up_its_claims_while_its_level_is_hidden) {
    for (const bool is_on_controller : {false, true}) {
        Game game(tavern);
        ULevel* cellar = game.world->load_level();
        APawn* guest = game.place(cellar, "Guest");
        auto* controller = game.spawn<AAIController>("Controller");
        controller->Possess(guest);
        Game::add_agent(is_on_controller ? static_cast<AActor*>(controller) : guest, "guest");
        game.world->show(cellar);
        game.play();
        EXPECT(UWilyWorldLibrary::TakeClaim(guest, {"", UWilyValues::FromId(1), 0}));

        game.world->hide(cellar);
        game.play();
        EXPECT_CALLS("Guest+sit Guest-sit");
        EXPECT(UWilyWorldLibrary::GetHoldings(game.world).Num() == 0);
        game.world->show(cellar);
        game.play();
        EXPECT_CALLS("Guest+sit");
        guest->Destroy();
        game.play();
        calls.clear();
    }
}
