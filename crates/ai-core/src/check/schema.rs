//! The JSON Schema of an asset: what is derived from the types, narrowed to what the loader accepts.
//!
//! The types admit more, since one [`Node`](crate::asset::Node) serves every place and an `Option` may be `null`.
//! `.ci/validate_assets.py` holds the schema and the loader to each other.

use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use super::kinds::{IMPLIED, PLACED_FIELDS, SYNTAXES, kinds_with};
use super::rules::RULE_FORMS;
use super::senses::bindings::outputs;
use super::warnings::Warning;
use crate::asset::Asset;
use crate::value::limits::{
    MAX_BINDINGS, MAX_CLAIM_PARTS, MAX_ENUM_VALUES, MAX_FAR_BANDS, MAX_LET_NAMES, MAX_LIST_FIELDS,
    MAX_PARAMETERS, MAX_PERCEIVED, MAX_QUESTION_PARAMETERS, MAX_REPLACEMENTS, MAX_SENSE_RADIUS, MAX_SPHERES,
    MAX_STATES, MAX_TEAMS,
};

impl Asset {
    /// The JSON Schema of an asset file, with which an editor can complete and check its fields.
    pub fn json_schema() -> String {
        format!("{:#}", json_schema())
    }
}

fn json_schema() -> Value {
    let mut root = SchemaSettings::draft07().into_generator().into_root_schema_for::<Asset>().to_value();
    narrow_everywhere(&mut root);
    let mut schema = Schema(root);
    schema.values();
    schema.declarations();
    schema.nodes();
    schema.states();
    schema.claims();
    schema.planners();
    schema.senses();
    schema.rules();
    schema.warnings();
    schema.0
}

/// A field that may be left out may not be `null`, but a list or a mapping that is empty may. A number is finite.
fn narrow_everywhere(schema: &mut Value) {
    match schema {
        Value::Array(items) => items.iter_mut().for_each(narrow_everywhere),
        Value::Object(keywords) => {
            keywords.values_mut().for_each(narrow_everywhere);
            narrow(keywords);
        }
        _ => {}
    }
}

fn narrow(keywords: &mut Map<String, Value>) {
    if let Some([inner, other]) = keywords.get("anyOf").and_then(Value::as_array).map(Vec::as_slice)
        && other["type"] == "null"
    {
        keywords.insert("allOf".into(), json!([inner]));
        keywords.remove("anyOf");
    }
    let is_tuple = keywords.contains_key("minItems");
    let Some(kind) = keywords.get_mut("type") else { return };
    *kind = match kind.get(0).unwrap_or(kind).as_str() {
        Some("array") if !is_tuple => json!(["array", "null"]),
        Some("object") | None => return,
        Some(name) => json!(name),
    };
    if kind == "number" {
        keywords.extend([("minimum".into(), f32::MIN.into()), ("maximum".into(), f32::MAX.into())]);
    }
}

fn named(definition: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{definition}") })
}

fn any_of_fields<'a>(fields: impl IntoIterator<Item = &'a str>) -> Vec<Value> {
    fields.into_iter().map(|field| json!({ "required": [field] })).collect()
}

fn without<'a>(fields: impl IntoIterator<Item = &'a str>) -> Value {
    json!({ "properties": Map::from_iter(fields.into_iter().map(|field| (field.into(), false.into()))) })
}

fn zero_or_more() -> Value {
    json!({ "minimum": 0 })
}

fn above_zero() -> Value {
    json!({ "exclusiveMinimum": 0 })
}

fn only(definition: &str) -> Value {
    json!({ "allOf": [named(definition)] })
}

fn each_entry(definition: &str) -> Value {
    json!({ "additionalProperties": named(definition) })
}

struct Schema(Value);

impl Schema {
    fn define(&mut self, name: &str, schema: Value) {
        self.0["definitions"][name] = schema;
    }

    /// Adds or replaces keywords at each of some places: a definition, `Definition.field`, or `.section`.
    fn set(&mut self, places: &str, keywords: Value) {
        for place in places.split_whitespace() {
            let mut names = place.split('.');
            let owner = match names.next() {
                Some("") | None => &mut self.0,
                Some(definition) => &mut self.0["definitions"][definition],
            };
            let schema = names.fold(owner, |owner, field| &mut owner["properties"][field]);
            for (keyword, value) in keywords.as_object().into_iter().flatten() {
                schema[keyword] = value.clone();
            }
        }
    }

    fn values(&mut self) {
        let (number, text) = (named("Number"), json!({ "type": "string" }));
        self.define("Number", json!({ "type": "number", "minimum": f32::MIN, "maximum": f32::MAX }));
        self.define("Point", json!({ "type": "array", "items": number, "minItems": 3, "maxItems": 3 }));
        self.define("Condition", json!({ "type": ["boolean", "string"] }));
        self.define("Quantity", json!({ "anyOf": [number, text] }));
        self.define("Input", json!({ "anyOf": [named("Condition"), number] }));
        self.define("Argument", json!({ "anyOf": [named("Input"), named("Point")] }));
        self.define("Written", json!({ "anyOf": [named("Argument"), { "type": "null" }] }));
        let range = json!({ "type": "array", "items": named("Quantity"), "minItems": 2, "maxItems": 2 });
        self.define("WrittenSeconds", json!({ "anyOf": [named("Quantity"), range] }));
        self.define("Label", json!({ "type": ["string", "number", "boolean"] }));

        self.set("Node.if Node.while Node.until Node.check Goal.if Goal.while", only("Condition"));
        self.set("Node.chance Node.cost Goal.priority Binding.best", only("Quantity"));
        self.set("Node.at", json!({ "allOf": [{ "anyOf": [named("Point"), text] }] }));
        self.set("Consideration.input", only("Input"));
        self.set("Node.with", each_entry("Argument"));
        self.set(".beliefs", each_entry("Condition"));
    }

    fn declarations(&mut self) {
        let whole =
            |low: i64, high: u64| json!({ "type": ["integer", "null"], "minimum": low, "maximum": high });
        let or_null = |definition| json!({ "anyOf": [named(definition), { "type": "null" }] });
        let defaults = [
            ("bool", json!({ "type": ["boolean", "null"] })),
            ("int", whole(-i64::from(i32::MAX), i32::MAX as u64)),
            ("float", or_null("Number")),
            ("enum", json!({ "type": ["string", "null"] })),
            ("entity", whole(0, u64::MAX)),
            ("vec3", or_null("Point")),
            ("trigger", json!(false)),
            ("list", json!(false)),
        ];
        let is = |kinds: &[&str]| json!({ "properties": { "type": { "enum": kinds } } });
        let mut rules = Vec::from(defaults.map(
            |(kind, default)| json!({ "if": is(&[kind]), "then": { "properties": { "default": default } } }),
        ));
        rules.push(json!({ "if": is(&["enum"]), "then": { "required": ["values"] } }));
        let mut asked = is(&["bool", "int", "float", "enum", "entity", "vec3"]);
        (asked["properties"]["default"], asked["properties"]["scope"]) =
            (json!(false), json!({ "const": "agent" }));
        let needs = json!({ "values": is(&["enum"]), "fields": is(&["list"]), "direction": is(&["vec3"]), "ask": asked });
        self.set("Type", json!({ "allOf": rules, "dependencies": needs }));
        self.set(
            "Type.values",
            json!({ "type": "array", "minItems": 1, "maxItems": MAX_ENUM_VALUES, "uniqueItems": true }),
        );
        self.define("Field", json!({ "allOf": [named("Parameter"), without(["default"])] }));
        self.set(
            "Type.fields",
            json!({ "additionalProperties": named("Field"), "maxProperties": MAX_LIST_FIELDS }),
        );
        self.set(
            "Ask.params",
            json!({ "additionalProperties": named("Field"), "maxProperties": MAX_QUESTION_PARAMETERS }),
        );
        self.set("Declaration", json!({ "not": { "const": "enum" } }));
        self.set("Ask Team", json!({ "type": ["object", "null"] }));
        self.set("Ask.max_age", zero_or_more());
        self.set("Ask.timeout", above_zero());

        let not_held = json!({ "not": { "enum": ["trigger", "list"] } });
        let no_default =
            json!({ "if": is(&["entity"]), "then": { "properties": { "default": { "type": "null" } } } });
        let rules = json!([named("Declaration"), not_held, { "properties": { "type": not_held } }, without(["scope", "ask"]), no_default]);
        self.define("Parameter", json!({ "allOf": rules }));
        let parameters = "Node.params UtilitySet.params Domain.params";
        self.set(
            parameters,
            json!({ "additionalProperties": named("Parameter"), "maxProperties": MAX_PARAMETERS }),
        );
        self.set("Action", each_entry("Parameter"));
        self.set("Action.slow_stop", json!({ "allOf": [named("ActionField")], "exclusiveMinimum": 0 }));
        self.set("ActionField", json!({ "anyOf": [named("Number"), named("Parameter")] }));

        self.set(
            ".cooldowns",
            json!({ "additionalProperties": { "anyOf": [named("Seconds"), named("Cooldown")], "properties": { "per_candidate": false } } }),
        );
        self.set("Node.cooldown", without(["scope"]));
        self.set(".$schema", json!({ "type": ["string", "number", "boolean", "array", "object", "null"] }));
    }

    fn nodes(&mut self) {
        let keywords = || SYNTAXES.iter().map(|syntax| syntax.keyword);
        let one_kind = json!({ "oneOf": any_of_fields(keywords()) });
        let no_kind = without(keywords());
        let placed = |fields: &str| {
            let all = PLACED_FIELDS.iter().flat_map(|(names, _)| names.iter().copied());
            without(all.filter(|it| !fields.split(' ').any(|own| own == *it)))
        };
        let role =
            |fields, more: Value| json!({ "allOf": [named("Node"), named("OneKind"), placed(fields), more] });
        let weight = |bound| json!({ "properties": { "weight": bound } });
        self.define("Top", role("params", json!(true)));
        self.define("Child", role("", json!(true)));
        self.define(
            "RandomChild",
            role("weight", weight(json!({ "type": "number", "exclusiveMinimum": 0 }))),
        );
        self.define("SideBranch", role("loop", json!(true)));
        for (name, fields) in [
            ("Option", "consider weight tier hold for_each"),
            ("Step", "needs gives cost at apply for_each"),
            ("State", "go"),
        ] {
            let node =
                json!({ "allOf": [named("Node"), placed(fields)], "anyOf": [named("OneKind"), no_kind] });
            self.define(name, json!({ "if": { "type": "null" }, "else": node }));
        }
        self.define("OneKind", one_kind);

        let mut needs = json!({ "repeat": without(["retry"]) });
        for field in SYNTAXES.iter().flat_map(|syntax| syntax.fields) {
            let owners = kinds_with(field);
            needs[field] = if owners.contains(&IMPLIED.keyword) {
                without(keywords().filter(|kind| !owners.contains(kind)))
            } else {
                json!({ "anyOf": any_of_fields(owners) })
            };
        }
        self.set("Node", json!({ "dependencies": needs }));
        let children = |definition| json!({ "type": "array", "minItems": 1, "items": named(definition) });
        for kind in keywords() {
            if self.0["definitions"]["Node"]["properties"][kind].get("items").is_some() {
                self.set(&format!("Node.{kind}"), children("Child"));
            }
        }
        self.set("Node.random", children("RandomChild"));
        self.set("Node.parallel", children("SideBranch"));
        let has_main = json!({ "properties": { "ends": { "const": "main" } } });
        let main_first = json!({ "properties": { "parallel": { "items": [named("Child")] } } });
        self.set("Node", json!({ "if": has_main, "then": main_first }));
        self.set(".trees", each_entry("Top"));
        self.set("Node.for_each", json!({ "pattern": r"\S\s+in\s+\S" }));
        self.set("Node.chance", json!({ "minimum": 0, "maximum": 1 }));
        self.set("Node.retry_after Node.weight", zero_or_more());
        self.set("Node.tier", json!({ "minimum": -i32::MAX, "maximum": i32::MAX }));
        self.set("Passes Node.no_repeat UtilitySet.no_repeat", json!({ "minimum": 1, "maximum": u32::MAX }));
    }

    fn states(&mut self) {
        self.set("Node.states", json!({ "type": "object", "minProperties": 1, "maxProperties": MAX_STATES, "additionalProperties": named("State") }));
        self.set("Transition", json!({ "oneOf": any_of_fields(["to", "finish"]), "anyOf": any_of_fields(["if", "on", "after"]) }));
        self.set("Node.replace", json!({ "maxProperties": MAX_REPLACEMENTS }));
        self.set("Transition.if", only("Condition"));
    }

    fn rules(&mut self) {
        let forms = RULE_FORMS.map(|form| json!({ "required": form, "maxProperties": form.len() }));
        self.set("Rule", json!({ "oneOf": forms }));
        self.set("Rule.never Rule.when Rule.then Rule.assume", only("Condition"));
        self.set("Rule.within", zero_or_more());
    }

    fn warnings(&mut self) {
        let name = json!({ "enum": Vec::from_iter(Warning::NAMES.iter().map(|(name, _)| name)) });
        self.set("Allowed", json!({ "anyOf": [name, { "type": ["array", "null"], "items": name }] }));
    }

    fn claims(&mut self) {
        self.set("Slot", json!({ "type": ["object", "null"] }));
        self.set(
            "Slot.capacity",
            json!({ "allOf": [{ "type": ["integer", "string"], "minimum": 0, "maximum": f32::MAX }] }),
        );
        self.set("Slot.scope", json!({ "not": { "const": "agent" } }));
        self.set("Slot.rest Slot.linger", zero_or_more());
        self.set("Slot.radius", json!({ "exclusiveMinimum": 0, "maximum": MAX_SENSE_RADIUS }));
        self.set("SlotClaim", json!({ "dependencies": { "on": without(["at"]) } }));
        self.set("SlotClaim.on", json!({ "type": "string" }));
        self.set("SlotClaim.at", json!({ "allOf": [{ "anyOf": [{ "type": "string" }, named("Point")] }] }));
        self.set(
            "Claims",
            json!({ "type": ["string", "object", "array"], "minItems": 1, "maxItems": MAX_CLAIM_PARTS }),
        );
        self.set(
            "Node.let",
            json!({ "additionalProperties": named("Argument"), "maxProperties": MAX_LET_NAMES }),
        );
    }

    fn planners(&mut self) {
        let children =
            |it| json!({ "type": "object", "minProperties": 1, "additionalProperties": named(it) });
        self.set("UtilitySet.options", children("Option"));
        self.set("Domain.actions", children("Step"));
        self.set("UtilitySet.every UtilitySet.commitment UtilitySet.retry_after", zero_or_more());
        self.set("Domain.margin Domain.retry_after", zero_or_more());
        self.set("Pick.top", json!({ "minimum": 1, "maximum": u32::MAX }));
        self.set("Consideration.range", json!({ "uniqueItems": true, "items": named("Quantity") }));
        self.set("Node.weight", only("Quantity"));
        self.set("Curve.logit.steepness Curve.gaussian.width", json!({ "not": { "const": 0 } }));
        self.set("Curve.points", json!({ "type": "array", "minItems": 1 }));
        for curve in self.0["definitions"]["Curve"]["oneOf"].as_array_mut().into_iter().flatten() {
            if let Some(kind) = curve.pointer_mut("/properties/linear/type") {
                *kind = json!(["object", "null"]);
            }
        }
    }

    fn senses(&mut self) {
        self.set(".teams", json!({ "maxProperties": MAX_TEAMS }));
        self.set("Names Bands", json!({ "type": ["string", "object", "array"] }));
        self.set("Team.friendly Team.neutral Team.hostile", json!({ "uniqueItems": true }));
        let mut senses = any_of_fields(["sight", "hearing", "damage", "team"]);
        let spheres = json!({ "proximity": { "type": "object", "minProperties": 1 } });
        senses.push(json!({ "required": ["proximity"], "properties": spheres }));
        self.set("Senses", json!({ "anyOf": senses }));
        self.set("Senses.capacity", json!({ "minimum": 1, "maximum": MAX_PERCEIVED }));
        self.set("Senses.proximity", json!({ "maxProperties": MAX_SPHERES }));
        self.set("Senses.bind", json!({ "maxProperties": MAX_BINDINGS }));
        self.set("Senses.far", json!({ "maxItems": MAX_FAR_BANDS }));
        self.set("Binding", json!({ "anyOf": any_of_fields(outputs().map(|(name, ..)| name)) }));
        self.set("Binding.from Binding.detect", json!({ "minItems": 1 }));
        for sense in ["Senses", "Sight", "Sphere", "TeamSense", "Hearing", "DamageSense"] {
            self.set(&format!("{sense}.detect"), json!({ "minItems": 1 }));
            self.set(&format!("{sense}.memory"), zero_or_more());
        }
        self.set("Senses.every Sight.every Sphere.every TeamSense.every", zero_or_more());
        let radii =
            "Sight.radius Sight.lose_radius Sphere.radius Sphere.lose_radius TeamSense.radius Hearing.radius";
        self.set(&format!("{radii} Sight.full_angle Hearing.threshold"), only("Quantity"));
        self.set("Binding.if", only("Condition"));
        self.set("Hearing.threshold Binding.margin", zero_or_more());
        self.set("Hearing.through_walls", json!({ "minimum": 0, "maximum": 1 }));
        self.set("Hearing", json!({ "dependencies": { "timeout": ["through_walls"] } }));
        self.set("Sight.timeout Hearing.timeout Band.every", above_zero());
        self.set("Sight.full_angle", json!({ "exclusiveMinimum": 0, "maximum": 360 }));
        self.set(
            &format!("{radii} Band.beyond"),
            json!({ "exclusiveMinimum": 0, "maximum": MAX_SENSE_RADIUS }),
        );
    }
}
