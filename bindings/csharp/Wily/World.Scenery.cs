using static Wily.Native;

namespace Wily
{
    public sealed unsafe partial class World
    {
        /// <summary>What snapshots, the overlay and the viewer call the entity. An empty name takes it away.</summary>
        public void SetEntityName(ulong entity, string name)
        {
            using (var texts = new TextScope()) wily_entity_set_name(Handle, entity, texts.Add(name)).OrThrow();
        }

        /// <summary>Replaces what the viewer's map draws for one part of the level. No lines take the part away.</summary>
        public void SetLevelLines(string part, WilyLevelLine[] lines, int? count = null)
        {
            using (var texts = new TextScope())
                fixed (WilyLevelLine* first = lines)
                    wily_world_set_level_lines(Handle, texts.Add(part), first, Buffers.Count(lines, count)).OrThrow();
        }
    }
}
