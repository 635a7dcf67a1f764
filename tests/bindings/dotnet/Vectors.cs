// Built beside the guide's program, this sends System.Numerics' vectors through a world before Main runs.

using System;
using System.Numerics;
using System.Runtime.CompilerServices;
using Wily;

static class Vectors
{
    [ModuleInitializer]
    internal static void GoInAndComeOut()
    {
        using Library library = Library.FromText("wily: 1\nkeys: { post: { type: vec3, scope: world } }");
        using var world = new World(library);
        WilyKey post = library.Key("post");

        world.Set(Owner.World, post, new Vector3(1, 2, 3));
        WilyVec3 kept = world.Get(Owner.World, post).Vector;
        Vector3 back = kept;
        if ((kept.X, kept.Y, kept.Z) != (1, 2, 3) || back != new Vector3(1, 2, 3))
            throw new Exception($"<1, 2, 3> was kept as {kept}, and came back as {back}");
    }
}
