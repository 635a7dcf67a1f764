using System;
using static Wily.Native;

namespace Wily
{
    /// <summary>A copy of a world in memory, to rewind to. <see cref="World.TakeCheckpoint"/> fills it.</summary>
    public sealed class Checkpoint : IDisposable
    {
        public Checkpoint()
        {
            wily_checkpoint_create(out WilyCheckpointHandle made).OrThrow();
            Handle = made;
        }

        /// <summary>For the calls of <see cref="Native"/>.</summary>
        public WilyCheckpointHandle Handle { get; }

        public void Dispose() => Handle.Dispose();

        /// <summary>What <see cref="World.StateHash"/> would have given.</summary>
        public ulong StateHash()
        {
            wily_checkpoint_get_state_hash(Handle, out ulong hash).OrThrow();
            return hash;
        }

        /// <summary>What <see cref="World.Save"/> would have given. Another thread may call it while the world goes on.</summary>
        public byte[] Save()
        {
            using (Handle.Hold())
            {
                wily_checkpoint_save(Handle, out WilyBytes save).OrThrow();
                return save.ToArray();
            }
        }
    }
}
