// The level: a floor, walls, and bodies that walk among them. Nothing here knows of Wily.

#pragma once

#include <irrlicht.h>

#include <vector>

using Vector = irr::core::vector3df;

struct Body {
    irr::scene::ISceneNode* node;
    Vector facing{1, 0, 0};

    Vector position() const { return node->getPosition(); }
};

class Yard {
public:
    explicit Yard(irr::scene::ISceneManager& scene) : scene_(scene), triangles_(scene.createMetaTriangleSelector()) {
        scene.addCameraSceneNode(nullptr, {-4.5f, 30, -17}, {-4.5f, 0, -1})->setFOV(0.72f);
        add_box({0, -0.6f, 0}, {30, 1, 20}, 0xff1c222c);
        add_wall({-6, 0, 1}, {0.8f, 1.6f, 7});
        add_wall({1, 0, 4}, {7, 1.6f, 0.8f});
        add_wall({2, 0, -4}, {8, 1.6f, 0.8f});
        add_wall({10, 0, 1}, {0.8f, 1.6f, 5});
    }

    Yard(const Yard&) = delete;
    Yard& operator=(const Yard&) = delete;
    ~Yard() { triangles_->drop(); }

    Body add_body(Vector position, irr::video::SColor color) {
        irr::scene::IMeshSceneNode* node = scene_.addSphereSceneNode(radius, 12, nullptr, -1, position);
        scene_.getMeshManipulator()->setVertexColors(node->getMesh(), color);
        node->setMaterialFlag(irr::video::EMF_LIGHTING, false);
        return {node};
    }

    const std::vector<irr::core::aabbox3df>& walls() const { return walls_; }

    /// The engine's own ray cast.
    bool is_clear(Vector from, Vector to) const {
        Vector point;
        irr::core::triangle3df triangle;
        irr::scene::ISceneNode* node = nullptr;
        return !scene_.getSceneCollisionManager()->getCollisionPoint({from, to}, triangles_, point, triangle, node);
    }

    /// Turns the body and moves it, sliding along any wall.
    void walk(Body& body, Vector direction, float distance) const {
        if (direction.getLengthSQ() == 0) return;
        body.facing = direction.normalize();
        for (const Vector& step : {Vector(direction.X * distance, 0, 0), Vector(0, 0, direction.Z * distance)}) {
            if (is_free(body.position() + step)) body.node->setPosition(body.position() + step);
        }
    }

private:
    static constexpr float radius = 0.4f;

    bool is_free(Vector position) const {
        for (const irr::core::aabbox3df& wall : walls_) {
            if (wall.intersectsWithBox({position - radius, position + radius})) return false;
        }
        return std::abs(position.X) < 15 - radius && std::abs(position.Z) < 10 - radius;
    }

    /// The top is lighter than the foot, which stands in for lighting.
    irr::scene::IMeshSceneNode* add_box(Vector centre, Vector size, irr::video::SColor color) {
        irr::scene::IMeshSceneNode* node = scene_.addCubeSceneNode(1, nullptr, -1, centre, {}, size);
        irr::scene::IMeshBuffer& buffer = *node->getMesh()->getMeshBuffer(0);
        auto* vertices = static_cast<irr::video::S3DVertex*>(buffer.getVertices());
        for (irr::u32 index = 0; index < buffer.getVertexCount(); ++index) {
            vertices[index].Color = vertices[index].Pos.Y > 0 ? color : color.getInterpolated(0xff000000, 0.35f);
        }
        node->setMaterialFlag(irr::video::EMF_LIGHTING, false);
        node->updateAbsolutePosition();
        return node;
    }

    void add_wall(Vector centre, Vector size) {
        irr::scene::IMeshSceneNode* node = add_box(centre, size, 0xff5c6678);
        irr::scene::ITriangleSelector* selector = scene_.createTriangleSelector(node->getMesh(), node);
        triangles_->addTriangleSelector(selector);
        selector->drop();
        walls_.push_back(node->getTransformedBoundingBox());
    }

    irr::scene::ISceneManager& scene_;
    irr::scene::IMetaTriangleSelector* triangles_;
    std::vector<irr::core::aabbox3df> walls_;
};
