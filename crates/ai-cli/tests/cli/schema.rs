use crate::support::Folder;

#[test]
fn the_schema_describes_every_section_and_refuses_other_fields() {
    let run = Folder::new().wily(&["schema", "--json"]);
    let [schema] = &run.objects()[..] else { panic!("{run:?}") };
    for section in ["wily", "keys", "beliefs", "actions", "cooldowns", "trees", "utility", "goap"] {
        assert!(schema["properties"][section]["description"].is_string(), "{section}");
    }
    assert_eq!(schema["definitions"]["Node"]["additionalProperties"], false);
    assert!(schema["definitions"]["Node"]["properties"]["while"].is_object());

    let indented = Folder::new().wily(&["schema"]).stdout;
    assert_eq!(&serde_json::from_str::<serde_json::Value>(&indented).unwrap(), schema);
}
