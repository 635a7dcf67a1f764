// Keys, groups, lists and claims, as Blueprint reaches them.

#include "game.h"

static const char* const inn = R"(
wily: 1
keys:
  awake: bool
  coins: int
  thirst: { type: float, default: 0.5 }
  mood: { type: enum, values: [calm, wary] }
  home: vec3
  friend: entity
  bed: entity
  bell: { type: trigger, scope: group }
  night: { type: bool, scope: world }
  seats: { type: list, scope: world, fields: { warmth: float, sort: { type: enum, values: [stool, bench] } } }
slots:
  diner: { capacity: 2 }
  corner: { radius: 2 }
actions: { muster: {}, sleep: {}, stand: {}, sit: { on: entity } }
trees:
  soldier: { priority: [{ if: bell, do: muster }, { while: night, do: sleep }, { wait: forever }] }
  sleeper: { priority: [{ claim: bed, do: sleep }, { do: stand }] }
utility:
  guest:
    options:
      sit: { for_each: seat in seats, consider: { warm: { input: seat.warmth } }, with: { on: seat } }
)";

SCENARIO(a_key_of_each_type_is_written_and_read) {
    Game game(inn);
    UScriptedAgent* soldier = game.agent("Soldier", "soldier");
    AActor* dog = game.spawn("Dog");
    game.play();
    EXPECT(soldier->GetFloat("thirst") == 0.5f && soldier->GetValue("home").Type == EWilyType::Unset);

    soldier->SetBool("awake", true);
    soldier->SetInt("coins", -7);
    soldier->SetFloat("thirst", 0.25f);
    soldier->SetEnum("mood", "wary");
    soldier->SetVector("home", {1, 2, 3});
    soldier->SetActor("friend", dog);
    soldier->SetValue("bed", UWilyValues::FromId(-4));
    EXPECT(soldier->GetBool("awake") && soldier->GetInt("coins") == -7 && soldier->GetFloat("thirst") == 0.25f);
    EXPECT(soldier->GetEnum("mood") == "wary" && soldier->GetVector("home") == FVector(1, 2, 3));
    EXPECT(soldier->GetActor("friend") == dog && soldier->GetValue("bed").Integer == -4);

    dog->Destroy();
    game.play();
    EXPECT(!soldier->GetActor("friend") && soldier->GetValue("friend").Type == EWilyType::Entity);
    soldier->SetActor("friend", nullptr);
    soldier->ClearKey("coins");
    EXPECT(soldier->GetValue("friend").Type == EWilyType::Unset && soldier->GetValue("coins").Type == EWilyType::Unset);
}

SCENARIO(a_wrong_name_or_type_is_logged_once_in_ten_seconds) {
    Game game(inn);
    UScriptedAgent* soldier = game.agent("Soldier", "soldier");
    soldier->SetEnum("mood", "Wary");
    soldier->SetBool("coins", true);
    EXPECT(take_logged("Error", "Soldier: `mood` has no value `Wary`, only calm, wary") == 1);
    EXPECT(take_logged("Error", "`coins`") == 1 && soldier->GetEnum("mood") == "calm");
    EXPECT(soldier->GetInt("thirst") == 0 && take_logged("Error", "`thirst` was read as a type") == 1);
    for (int frame = 0; frame < 150; ++frame) {
        soldier->SetInt("cions", frame);
        game.play(1);
    }
    EXPECT(take_logged("Error", "`coins`") == 2);
}

SCENARIO(any_actor_writes_the_keys_of_a_group_and_of_the_world) {
    Game game(inn);
    UScriptedAgent *ann = game.agent("Ann", "soldier"), *bob = game.agent("Bob", "soldier");
    auto* board = Game::add<UWilyBlackboardComponent>(game.spawn<AActor>("GameState"));
    ann->Group = board->Group = 7;
    bob->SetGroup(8);
    UScriptedAgent* player = game.agent("Player", "");
    game.play();
    board->FireTrigger("bell");
    game.play();
    EXPECT_CALLS("Ann+muster");
    player->SetBool("night", true);
    game.play();
    EXPECT_CALLS("Bob+sleep");
    EXPECT(board->GetBool("night"));
    player->SetInt("coins", 1);
    EXPECT(take_logged("Error", "`coins`") == 1);

    const TArray<AActor*> members = UWilyWorldLibrary::GetGroupMembers(game.world, 7);
    EXPECT(members.Num() == 1 && members[0] == ann->GetOwner());
    UWilyWorldLibrary::RemoveGroup(game.world, 7);
    EXPECT(ann->Group == 0 && bob->Group == 8);
}

SCENARIO(a_list_has_actors_ids_and_fields_by_name) {
    Game game(inn);
    UScriptedAgent* guest = game.agent("Guest", "guest");
    const FWilyValue chair = UWilyValues::FromActor(game.spawn<AActor>("Chair")), ledge = UWilyValues::FromId(7);
    const FWilyField warm{"warmth", UWilyValues::FromFloat(0.5)}, bench{"sort", UWilyValues::FromEnum("bench")};
    guest->SetList("seats", {{chair, {1, 0, 0}, {bench, warm}}, {ledge, {2, 0, 0}, {}}});
    game.play();
    EXPECT(text_of(guest->GetList("seats")) == "Chair@1(warmth=0.5 sort=bench) #7@2(warmth=0 sort=stool)");
    guest->SetCandidateField("seats", ledge, "warmth", UWilyValues::FromFloat(1));
    game.play();
    EXPECT_CALLS("Guest+sit(on=Chair) Guest-sit Guest+sit(on=#7)");

    guest->PutCandidate("seats", {chair, {}, {{"wamth", warm.Value}}});
    guest->PutCandidate("seats", {});
    EXPECT(take_logged("Error", "no field `wamth`") == 1 && take_logged("Error", "needs an actor or an id") == 1);
}

SCENARIO(a_claim_of_the_player_keeps_an_agent_out) {
    Game game(inn);
    AActor *player = game.spawn("Player"), *bed = game.spawn<AActor>("Bed");
    UScriptedAgent* sleeper = game.agent("Sleeper", "sleeper");
    sleeper->SetActor("bed", bed);
    const FWilyClaim claim{"", UWilyValues::FromActor(bed), 0};
    EXPECT(UWilyWorldLibrary::TakeClaim(player, claim));
    game.play();
    EXPECT_CALLS("Sleeper+stand");
    EXPECT(UWilyWorldLibrary::ReleaseClaim(player, claim));
    game.play();
    EXPECT_CALLS("Sleeper-stand Sleeper+sleep");
    EXPECT(UWilyWorldLibrary::GetHolders(game.world, claim)[0].Holder == sleeper->GetOwner());

    EXPECT(!UWilyWorldLibrary::TakeClaim(player, claim) && UWilyWorldLibrary::SeizeClaim(player, claim));
    game.play();
    EXPECT_CALLS("Sleeper-sleep Sleeper+stand");
    EXPECT(sleeper->stopped.StopReason == EWilyStopReason::ClaimLost);
    player->Destroy();
    game.play(10);
    EXPECT_CALLS("Sleeper-stand Sleeper+sleep");
}

SCENARIO(a_slots_radius_is_metres_and_its_points_are_centimetres) {
    Game game(inn);
    AActor *ann = game.spawn("Ann"), *bob = game.spawn("Bob");
    const auto corner = [](double x) { return FWilyClaim{"corner", UWilyValues::FromVector({x, 0, 0}), 0}; };
    EXPECT(UWilyWorldLibrary::TakeClaim(ann, corner(0)) && UWilyWorldLibrary::TakeClaim(ann, {"diner", {}, 0}));
    EXPECT(!UWilyWorldLibrary::TakeClaim(bob, corner(190)) && UWilyWorldLibrary::TakeClaim(bob, corner(210)));
    const TArray<FWilyHolding> held = UWilyWorldLibrary::GetHoldings(game.world, bob);
    EXPECT(held.Num() == 1 && held[0].Claim.Slot == "corner" && held[0].Claim.Target.Vector.X == 210);
    EXPECT(UWilyWorldLibrary::GetHoldings(game.world).Num() == 3);
}

SCENARIO(a_destroyed_actor_is_left_out_of_a_list_and_can_be_removed_from_one) {
    Game game(inn);
    UScriptedAgent* guest = game.agent("Guest", "guest");
    AActor* chair = game.spawn<AActor>("Chair");
    const FWilyCandidate broken{UWilyValues::FromActor(chair), {}, {}}, ledge{UWilyValues::FromId(-7), {}, {}};
    guest->SetList("seats", {broken, ledge});
    game.play();
    chair->Destroy();
    // The engine collects garbage only now and then.
    game.subsystem()->Tick(0.1f);
    guest->RemoveCandidate("seats", broken.Entity);
    EXPECT(text_of(guest->GetList("seats")) == "#-7@0(warmth=0 sort=stool)");
    guest->SetList("seats", {broken, ledge});
    EXPECT(text_of(guest->GetList("seats")) == "#-7@0(warmth=0 sort=stool)");
}

SCENARIO(a_destroyed_actor_takes_no_claim) {
    Game game(inn);
    AActor *ann = game.spawn("Ann"), *ghost = game.spawn("Ghost");
    const FWilyClaim bed{"", UWilyValues::FromId(1), 0};
    EXPECT(UWilyWorldLibrary::TakeClaim(ann, bed));
    ghost->Destroy();
    EXPECT(!UWilyWorldLibrary::SeizeClaim(ghost, bed) && take_logged("Error", "Ghost has been destroyed") == 1);
    EXPECT(UWilyWorldLibrary::GetHoldings(game.world, ann).Num() == 1);
}

SCENARIO(an_id_of_zero_is_logged) {
    UWilyValues::FromId(0);
    EXPECT(take_logged("Error", "any number but zero") == 1);
}
