use crate::support::{SUCCESS, Story, read};

#[test]
fn a_candidate_that_keeps_failing_does_not_displace_one_that_takes_time() {
    let story = Story::of(read(include_str!("unreachable-candidate.scene.yaml")).unwrap());
    let fetched = story.all("fetch").find(|deed| deed.ending == SUCCESS).unwrap();
    assert!(fetched.ended < 50, "{fetched:?}");
}
