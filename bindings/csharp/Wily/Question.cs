using System;

namespace Wily
{
    /// <summary>
    /// A call of an asked key that has parameters: a copy of a <see cref="WilyQuestion"/>. It holds its arguments, so it
    /// may be kept until it is answered.
    /// </summary>
    public unsafe struct Question
    {
        /// <summary>As many as a question can have, in fields so that taking one makes no garbage.</summary>
        readonly WilyValue first, second, third, fourth;

        internal Question(WilyQuestion from)
        {
            Id = from.Id;
            Agent = from.Agent;
            Key = from.Key;
            ArgumentCount = (int)from.ArgumentCount;
            first = ArgumentCount > 0 ? from.Arguments[0] : default(WilyValue);
            second = ArgumentCount > 1 ? from.Arguments[1] : default(WilyValue);
            third = ArgumentCount > 2 ? from.Arguments[2] : default(WilyValue);
            fourth = ArgumentCount > 3 ? from.Arguments[3] : default(WilyValue);
        }

        internal Question(WilyKeyQuery from) : this(new WilyQuestion { Id = from.Id, Agent = from.Agent, Key = from.Key }) { }

        /// <summary>What to answer.</summary>
        public WilyAsk Id { get; }
        public WilyAgent Agent { get; }
        public WilyKey Key { get; }
        public int ArgumentCount { get; }

        /// <summary>The value of the key's parameter in that place, from zero.</summary>
        public WilyValue Argument(int place)
        {
            if (place < 0 || place >= ArgumentCount) throw new ArgumentOutOfRangeException(nameof(place));
            return place == 0 ? first : place == 1 ? second : place == 2 ? third : fourth;
        }
    }
}
