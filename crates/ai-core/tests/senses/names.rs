use ai_core::Library;

fn declaring(teams: &str, senses: &str) -> Library {
    Library::from_yaml(&format!("wily: 1\nteams: {{ {teams} }}\nsenses: {{ {senses} }}")).unwrap()
}

#[test]
fn teams_and_profiles_are_listed_with_their_ids_until_a_reload_removes_them() {
    let before = declaring("guards: {}, thieves: {}", "deaf: { damage: {} }, numb: { hearing: {} }");
    let (thieves, numb) = (before.team("thieves").unwrap(), before.senses("numb").unwrap());
    assert_eq!(before.teams().map(|(_, name)| name).collect::<Vec<_>>(), ["guards", "thieves"]);
    assert_eq!(before.sense_profiles().map(|(_, name)| name).collect::<Vec<_>>(), ["deaf", "numb"]);

    let mut world = ai_core::World::new(before, Default::default()).unwrap();
    world.reload(&declaring("thieves: {}", "numb: { hearing: {} }")).unwrap();
    assert_eq!(world.library().teams().collect::<Vec<_>>(), [(thieves, "thieves")]);
    assert_eq!(world.library().sense_profiles().collect::<Vec<_>>(), [(numb, "numb")]);
}
