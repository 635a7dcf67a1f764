extends "stage.gd"

const ASSET := """
actions: { idle: {} }
trees: { idler: { do: idle } }
"""


func screen() -> String:
	return str(world.debugger.draw(Vector2.ZERO).screen)


func test_the_overlay_takes_its_keys_only_while_it_is_shown() -> void:
	begin(ASSET, true)
	spawn("Ann", {brain = "idler"})
	play()
	var before := screen()
	check.press(KEY_2)
	check.press(KEY_TAB)
	check.equal(screen(), before)
	for key: Key in [KEY_F3, KEY_2, KEY_TAB]:
		check.press(key)
	await frames(2)
	check.that("Ann" in screen() and "running idle" in screen(), screen())
	check.press(KEY_TAB)
	check.that("Ann" not in screen())


func test_a_script_toggles_the_overlays_categories() -> void:
	begin(ASSET, true)
	spawn("Ann", {brain = "idler"})
	play()
	var before := screen()
	check.that(not world.debugger.toggle(0) and not world.debugger.toggle(99) and screen() == before)
	check.that(world.debugger.toggle(2) and screen() != before)
	check.that(world.debugger.toggle(2) and screen() == before)


func test_monitors_count_the_agents() -> void:
	begin(ASSET)
	world.set_budget(2)
	for index: int in 5:
		spawn("Ann", {brain = "idler"})
	play()
	var figures := ["Agents", "Agents Woken", "Agents Waiting"]
	check.equal(figures.map(func(id: String) -> int: return Performance.get_custom_monitor("Wily/" + id)), [5, 2, 3])
	check.that(Performance.get_custom_monitor("Wily/Step") > 0)


func test_a_script_error_fails_a_method_that_returns_a_bool() -> void:
	begin("actions: { fumble: {}, idle: {} }\ntrees: { oaf: { selector: [{ do: fumble }, { do: idle }] } }")
	spawn("Ann", {brain = "oaf"})
	play(2)
	check.error("dropped")
	expect_calls("+fumble -fumble:false +idle")


func do_fumble(run: WilyRun) -> bool:
	await run.frame()
	return run.args.dropped


func test_the_channel_answers_while_the_game_is_paused() -> void:
	begin(ASSET)
	spawn("Ann", {brain = "idler"})
	var channel := world.debugger.listen(0, false)
	get_tree().paused = true
	var client := StreamPeerTCP.new()
	client.connect_to_host("127.0.0.1", channel.port)
	await check.soon("it connects", func() -> bool: return client.poll() == OK and client.get_status() == 2)
	var request := '{"roster":{}}'
	client.put_data("WILY".to_ascii_buffer())
	client.put_u16(1)
	client.put_u16(channel.token.length())
	client.put_u32(request.length())
	client.put_data((channel.token + request).to_ascii_buffer())
	await check.soon("it is answered", func() -> bool: return client.get_available_bytes() > 12)
	client.get_data(12)
	check.that('"Ann"' in client.get_utf8_string(client.get_available_bytes()))
	get_tree().paused = false


func test_a_paused_game_feeds_its_log_to_the_channel() -> void:
	begin(ASSET)
	spawn("Ann", {brain = "idler"})
	world.debugger.start_diagnosis()
	play()
	get_tree().paused = true
	await frames(2)
	await check.soon("it has a piece", func() -> bool: return _ask({log = {}}).log.get("bytes", "") != "", 600)
	get_tree().paused = false


func test_the_channel_tells_why_an_edit_was_refused() -> void:
	begin(ASSET)
	world.assets = [asset_of(ASSET.replace("do: idle", "do: idel"))]
	check.that(not world.reload())
	check.error("unknown action `idel`")
	check.that("unknown action `idel`" in _ask("status").status.get("refused_reload", ""))
	world.assets = [asset_of(ASSET)]
	check.that(world.reload())
	check.that(not _ask("status").status.has("refused_reload"))


func _ask(request: Variant) -> Dictionary:
	return JSON.parse_string(world.debugger.ask(JSON.stringify(request))).Ok
