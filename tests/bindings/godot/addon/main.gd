extends SceneTree
## Runs each method that begins with `test_`, of each file here that ends in `_test.gd`.

const Check := preload("../support/check.gd")


func _initialize() -> void:
	var check := Check.new()
	await process_frame
	for file: String in DirAccess.get_files_at("res://addon"):
		if not file.ends_with("_test.gd"):
			continue
		var script: GDScript = load("res://addon/" + file)
		for method: Dictionary in script.get_script_method_list():
			if method.name.begins_with("test_"):
				print("  ", method.name)
				var stage: Node = script.new()
				stage.check = check
				stage.name = "Stage"
				root.add_child(stage)
				await stage.call(method.name)
				stage.free()
				check.no_errors()
	check.finish()
