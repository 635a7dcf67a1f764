using System.Collections.Generic;

namespace Wily
{
    /// <summary>How far an action has got.</summary>
    public enum Progress { Running, Success, Failure }

    /// <summary>How a run of an action ended.</summary>
    public struct Ending
    {
        /// <summary>Running if the world stopped it.</summary>
        public Progress Progress { get; internal set; }
        /// <summary>None if it ended by itself.</summary>
        public WilyStopReason Reason { get; internal set; }
    }

    /// <summary>
    /// The world, and the agent that a callback is about. A callback may write to the world, and spawn and despawn.
    /// It must not step it, take its commands or queries, or call the driver.
    /// </summary>
    public struct Context
    {
        public World World { get; internal set; }
        /// <summary>Stale in the Stop that follows a despawn.</summary>
        public WilyAgent Agent { get; internal set; }
        public ulong Entity { get; internal set; }
        /// <summary>The frame's length in seconds.</summary>
        public double DeltaTime { get; internal set; }
    }

    /// <summary>One run of an action, from its Start to its end.</summary>
    public sealed class Call
    {
        internal readonly List<WilyValue> Values = new List<WilyValue>();

        public WilyAction Action { get; internal set; }
        /// <summary>
        /// One for each parameter, as the world's library lists them. With <c>track: true</c> they are the latest.
        /// </summary>
        public IReadOnlyList<WilyValue> Arguments => Values;
        /// <summary>Seconds since the start, this frame included. In a wind-down, seconds since the stop.</summary>
        public double Elapsed { get; internal set; }
    }

    /// <summary>
    /// How the game performs one action. Each agent gets an object of its own when it first does the action, and keeps
    /// it until it is despawned, so fields are state per agent. An exception from CanPerform, Start or Tick fails the
    /// action, and <see cref="Driver.Update"/> throws it once the frame is over.
    /// </summary>
    public abstract class AgentAction
    {
        /// <summary>Asked before Start and before each Tick. False fails the action.</summary>
        public virtual bool CanPerform(Context context, Call call) => true;

        /// <summary>Begins a run. If that ends it, the agent goes on in the same frame.</summary>
        public virtual Progress Start(Context context, Call call) => Progress.Running;

        /// <summary>Called once in each later frame, before the world steps.</summary>
        public abstract Progress Tick(Context context, Call call);

        /// <summary>Called exactly once for each Start, however the run ends, and before its successor starts.</summary>
        public virtual void Stop(Context context, Call call, Ending ending) { }

        /// <summary>
        /// For an action with a <c>slow_stop</c> that the world has stopped: called straight after Stop and then once
        /// a frame, until it returns true, which lets the successor start.
        /// </summary>
        public virtual bool WindDown(Context context, Call call) => true;
    }
}
