use ai_core::{Library, NodeId};

fn paths(tree: &str) -> Vec<String> {
    let library = Library::from_yaml(&format!(
        "wily: 1
keys: {{ fed: bool }}
actions: {{ eat: {{}}, walk: {{}} }}
goap: {{ dine: {{ goals: {{ full: {{ want: [fed] }} }}, actions: {{ eat: {{ gives: [fed] }} }} }} }}
trees: {{ main: {tree} }}"
    ))
    .unwrap();
    let brain = library.brain("main").unwrap();
    let paths: Vec<String> =
        (0..).map_while(|index| library.node_path(brain, NodeId::from_index(index))).collect();
    for (index, path) in paths.iter().enumerate() {
        assert_eq!(library.node_at(brain, path), Some(NodeId::from_index(index)));
    }
    paths
}

#[test]
fn a_node_with_no_name_is_known_by_its_kind_and_its_place_among_its_like() {
    let expected = [
        "sequence",
        "sequence/do:walk",
        "sequence/wait",
        "sequence/do:walk#2",
        "sequence/run:dine",
        "sequence/run:dine/goap",
        "sequence/run:dine/goal:full",
        "sequence/run:dine/eat",
    ];
    assert_eq!(paths("{ sequence: [{ do: walk }, { wait: 1 }, { do: walk }, { run: dine }] }"), expected);
}

#[test]
fn a_named_node_keeps_its_path_when_it_is_moved() {
    let trip = "{ name: trip, sequence: [{ do: walk }] }";
    let before = paths(&format!("{{ selector: [{trip}, {{ do: eat }}] }}"));
    let after = paths(&format!("{{ priority: [{{ do: eat }}, {{ sequence: [{trip}] }}] }}"));
    assert_eq!(before[1..3], ["trip", "trip/do:walk"]);
    assert_eq!(after[3..], before[1..3]);
}
