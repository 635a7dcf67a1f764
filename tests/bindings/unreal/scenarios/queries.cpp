// Asked keys and questions.

#include "game.h"

static const char* const askers = R"yaml(
wily: 1
keys:
  door_open: { type: bool, ask: {} }
  weather: { type: enum, values: [dry, wet], ask: {} }
  guide: { type: entity, ask: {} }
  path_to: { type: float, ask: { params: { to: vec3 } } }
  fits: { type: bool, ask: { params: { width: int } } }
actions: { open: {}, enter: {}, hire: { whom: entity, fee: float } }
trees:
  burglar: { if: door_open, sequence: [{ do: open }, { do: enter }] }
  tourist: { if: weather == wet, do: hire, with: { whom: guide, fee: "path_to([1, 2, 3])" } }
  cat: { selector: [{ if: fits(1), do: open }, { if: fits(2), do: enter }] }
)yaml";

SCENARIO(blueprint_answers_with_any_type_now_or_later) {
    Game game(askers);
    UScriptedAgent* tourist = game.agent("Tourist", "tourist");
    AActor* local = game.spawn("Local");
    FWilyQuery path;
    tourist->OnAsked.bind([&](const FWilyQuery& query) {
        if (query.Key == "weather") tourist->AnswerQuery(query, UWilyValues::FromEnum("wet"));
        if (query.Key == "guide") tourist->AnswerQuery(query, UWilyValues::FromActor(local));
        if (query.Key == "path_to") path = query;
    });
    game.play();
    EXPECT_CALLS("");
    EXPECT(text_of(path.Arguments) == "(to=1,2,3)");
    tourist->AnswerQuery(path, UWilyValues::FromFloat(4.5));
    game.play(1);
    EXPECT_CALLS("Tourist+hire(whom=Local fee=4.5)");
}

class UAnsweringAgent : public UScriptedAgent {
    REFLECTED(UAnsweringAgent, UScriptedAgent)
    bool AnswerKey_Implementation(const FString& key) override { return key == "door_open"; }
    std::optional<wily::Value> answer_question(std::string_view key, wily::Span<wily::unreal::Field> given) override {
        note_call(std::string(key) + "?" + given[0].name);
        return wily::Value(given[0].datum.value.integer == 2);
    }
};

SCENARIO(an_answer_and_an_instant_action_go_on_in_the_same_frame) {
    Game game(askers);
    auto* burglar = Game::add_agent<UAnsweringAgent>(game.spawn("Burglar"), "burglar");
    burglar->OnActionStarted.bind([&](const FWilyCall& call) {
        if (call.Action == "open") burglar->FinishAction(call.Ticket, true);
    });
    game.play(1);
    EXPECT_CALLS("Burglar+open Burglar+enter");
}

SCENARIO(a_subclass_in_cpp_answers_a_question) {
    Game game(askers);
    Game::add_agent<UAnsweringAgent>(game.spawn("Cat"), "cat");
    game.play(1);
    EXPECT_CALLS("fits?width fits?width Cat+enter");
}

SCENARIO(a_query_that_nobody_answers_is_logged) {
    Game game(askers);
    game.agent("Cat", "cat");
    game.agent("Burglar", "burglar");
    game.play();
    EXPECT_CALLS("");
    EXPECT(take_logged("Error", "Cat: nobody answers the question `fits`") == 1);
    EXPECT(take_logged("Error", "Burglar: nobody answers the asked key `door_open`") == 1);
}
