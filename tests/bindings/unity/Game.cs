// A game's script, in an assembly of its own. It prints a vector of Unity's as a world keeps it, and as it comes back.

using System;
using UnityEngine;
using Wily;

static class Game
{
    static void Main()
    {
        using (Library library = Library.FromText("wily: 1\nkeys: { post: { type: vec3, scope: world } }"))
        using (var world = new World(library))
        {
            WilyKey post = library.Key("post");
            world.Set(Owner.World, post, new Vector3(1, 2, 3));
            WilyVec3 kept = world.Get(Owner.World, post).Vector;
            Vector3 back = kept;
            Console.WriteLine($"{kept} {back.x} {back.y} {back.z}");
        }
    }
}
