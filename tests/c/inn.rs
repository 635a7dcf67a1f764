//! Claims, questions, lists and forgetting, from C.

use std::sync::LazyLock;

use crate::toolchain::Program;

static INN: LazyLock<Program> = LazyLock::new(|| Program::named("inn"));

#[test]
fn the_host_seizes_a_bed_and_its_sleeper_is_stopped() {
    INN.run(&["seizing"]);
}

#[test]
fn slots_are_claimed_on_entities_in_groups_and_at_points() {
    INN.run(&["slots"]);
}

#[test]
fn questions_carry_their_arguments_and_their_answers_decide() {
    INN.run(&["questions"]);
}

#[test]
fn a_restored_world_lists_the_questions_that_were_open() {
    INN.run(&["restored_questions"]);
}

#[test]
fn typed_fields_are_written_and_read_whole_and_one_at_a_time() {
    INN.run(&["lists"]);
}

#[test]
fn a_situation_takes_typed_fields_and_an_up_axis() {
    INN.run(&["situations"]);
}

#[test]
fn an_agent_forgets_a_target() {
    INN.run(&["forgetting"]);
}

#[test]
fn steady_frames_of_questions_edits_and_claims_allocate_nothing() {
    INN.run(&["steady_frames"]);
}
