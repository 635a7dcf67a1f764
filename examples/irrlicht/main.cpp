// Guards chase a player among walls. README.md lists the keys.

#include <array>
#include <memory>

#include "overlay.hpp"

namespace {

class Game : public irr::IEventReceiver {
public:
    explicit Game(irr::IrrlichtDevice& device) : yard(*device.getSceneManager()), device_(device) {
        overlay.selected = guards.agents[0];
        device.setEventReceiver(this);
    }

    ~Game() override { device_.setEventReceiver(nullptr); }

    bool OnEvent(const irr::SEvent& event) override {
        if (event.EventType != irr::EET_KEY_INPUT_EVENT) return false;
        const irr::EKEY_CODE key = event.KeyInput.Key;
        const bool was_down = std::exchange(is_down_.at(key), bool{event.KeyInput.PressedDown});
        if (was_down || !event.KeyInput.PressedDown) return true;
        overlay.toggle(key - irr::KEY_KEY_0);
        if (key == irr::KEY_TAB) overlay.selected = guards.agents[++selection_ % guards.agents.size()];
        if (key == irr::KEY_ESCAPE) device_.closeDevice();
        return true;
    }

    void update(double dt) {
        const auto axis = [&](irr::EKEY_CODE more, irr::EKEY_CODE less) {
            return static_cast<float>(is_down_[more] - is_down_[less]);
        };
        yard.walk(player_, {axis(irr::KEY_RIGHT, irr::KEY_LEFT), 0, axis(irr::KEY_UP, irr::KEY_DOWN)},
                  static_cast<float>(4 * dt));
        guards.update(player_, dt);
        if (wily::Debugger::is_supported()) wily::Debugger(guards.world).update().value();
    }

    void render() {
        device_.getVideoDriver()->beginScene(true, true, 0xff0c0f14);
        device_.getSceneManager()->drawAll();
        overlay.viewpoint = to_wily(player_.position());
        // A shipping build has no overlay.
        if (const auto draw = overlay.draw(guards.world)) draw_overlay(device_, draw.value());
        device_.getVideoDriver()->endScene();
    }

    Yard yard;
    Guards guards{yard};
    wily::Overlay overlay;

private:
    irr::IrrlichtDevice& device_;
    Body player_ = yard.add_body({-4, 0, 0}, 0xff50e0e0);
    std::array<bool, irr::KEY_KEY_CODES_COUNT> is_down_{};
    std::size_t selection_ = 0;
};

void play(irr::IrrlichtDevice& device, Game& game) {
    for (irr::u32 then = device.getTimer()->getTime(); device.run(); device.sleep(8)) {
        const irr::u32 now = device.getTimer()->getTime();
        game.update(std::fmin((now - std::exchange(then, now)) / 1000.0, 0.1));
        game.render();
    }
}

void expect(bool condition, const char* what) {
    if (condition) return;
    std::fprintf(stderr, "expected that %s\n", what);
    std::exit(1);
}

/// Plays by itself, through the same key events as a player's.
void take_screenshot(irr::IrrlichtDevice& device, Game& game, const char* path) {
    const auto hold = [&](irr::EKEY_CODE key, int frames) {
        irr::SEvent event{};
        event.EventType = irr::EET_KEY_INPUT_EVENT;
        event.KeyInput.Key = key;
        event.KeyInput.PressedDown = true;
        device.postEventFromUser(event);
        for (int frame = 0; frame < frames; ++frame) game.update(1 / 30.0);
        event.KeyInput.PressedDown = false;
        device.postEventFromUser(event);
    };
    wily::World& world = game.guards.world;
    const auto is_chasing = [&] {
        return world.get(game.overlay.selected, world.library().key("can_see").value())->integer == 1;
    };

    hold(irr::KEY_SPACE, 60);
    expect(game.guards.blocked_sights > 0 && game.guards.clear_sights == 0, "the wall hides the player");
    hold(irr::KEY_DOWN, 42);
    hold(irr::KEY_LEFT, 20);
    for (std::size_t press = 0; press < game.guards.agents.size(); ++press) hold(irr::KEY_TAB, 0);
    expect(is_chasing() && wily::view(wily::Debugger(world).capture(game.overlay.selected)->action) == "run_to",
           "a guard gives chase");

    const std::size_t rows = game.overlay.draw(world)->screen.size();
    for (irr::EKEY_CODE digit : {irr::KEY_KEY_2, irr::KEY_KEY_5}) hold(digit, 0);
    expect(game.overlay.draw(world)->screen.size() > rows, "the digits show more rows");

    game.render();
    irr::video::IImage* image = device.getVideoDriver()->createScreenShot();
    expect(image && device.getVideoDriver()->writeImageToFile(image, path), "the screenshot is saved");
    const irr::video::SColor cone = from_wily(game.overlay.draw(world)->lines[0].color);
    int drawn = 0;
    for (irr::u32 y = 0; y < image->getDimension().Height; ++y) {
        for (irr::u32 x = 0; x < image->getDimension().Width; ++x) drawn += image->getPixel(x, y) == cone;
    }
    image->drop();
    expect(drawn > 20, "the overlay is in the picture");
}

}  // namespace

int main(int count, char** words) {
    const bool is_screenshot = count == 3 && std::string_view(words[1]) == "--screenshot";
    expect(count == 1 || is_screenshot, "the arguments are none, or --screenshot FILE.png");
    // The software renderer needs no graphics card, and is the one that takes screenshots under Xvfb.
    const auto drop = [](irr::IrrlichtDevice* device) { device->drop(); };
    const std::unique_ptr<irr::IrrlichtDevice, decltype(drop)> device(
        irr::createDevice(irr::video::EDT_BURNINGSVIDEO, {900, 480}, 32), drop);
    expect(device != nullptr, "Irrlicht can open a window");
    device->setWindowCaption(L"Wily: arrows move, digits toggle the overlay, Tab selects");
    Game game(*device);
    is_screenshot ? take_screenshot(*device, game, words[2]) : play(*device, game);
}
