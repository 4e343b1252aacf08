"""Scripted replies for the fake API."""

import re
from string import ascii_uppercase

USUAL_TOKENS = {"turn": 600, "synthesis": 800, "check": 1500, "followup": 600}
FILLER = "Nightly loads stay within the present capacity while the team measures the queue. "


def vote(option, confidence, extra=""):
    return f"POSITION: I hold {option} at {confidence}.\n{extra}\nOPTION: {option}\nCONFIDENCE: {confidence}"


def finding(title, place, severity="major", **more):
    fields = {
        "FINDING": title,
        **more,
        "SEVERITY": severity,
        "PLACE": place,
        "FAILURE": "A bad card is charged.",
        "FIX": "Check it first.",
    }
    return "".join(f"{label}: {text}\n" for label, text in fields.items())


def ratings(call, value=6):
    subjects = re.findall(r"r\d+\.[A-T]", call.task.partition(" argued")[0])
    names = ("evidence", "novelty", "concession", "coherence", "rebuttal", "calibration")
    return "SCORES:\n" + "\n".join(f"{each} = " + ", ".join(f"{name} {value}" for name in names) for each in subjects)


class Script:
    """By default seats never agree or settle, so every round is played.

    `votes` gives each round's votes, such as "A9 B7 A8". Keyword arguments replace the reply to a kind of task or to
    a turn (r1_A) with text, a Say, a function of the call, or a list of those that is used up one by one.
    """

    def __init__(self, *votes, padded=False, **replies):
        self.votes, self.padded, self.replies = [each.split() for each in votes], padded, replies

    def __call__(self, call):
        for key in (str(call.name).replace(".", "_"), call.kind):
            reply = self.replies.get(key)
            if isinstance(reply, list):
                reply = reply.pop(0) if reply else None
            if callable(reply):
                reply = reply(call)
            if reply is not None:
                return reply
        text = getattr(self, call.kind or "other")(call)
        room = 3 * USUAL_TOKENS.get(call.kind, 100) - len(text) - 1 if self.padded else 0
        return f"{(FILLER * 40)[:room]}\n{text}" if room > 0 else text

    def turn(self, call):
        seat = ascii_uppercase.index(call.seat)
        option, confidence = "AB"[seat % 2], 5 + call.round % 2 * 2
        if self.votes:
            option, confidence = re.match(
                r"([A-Z]+)(.*)", self.votes[min(call.round, len(self.votes)) - 1][seat]
            ).groups()
        if "FINDING:" in call.task:
            path, line = re.search(r'Under review.*?<file name="(.+?)">.*?\n(\d+)\|', call.prompt, re.S).groups()
            return finding(f"Seat {call.seat} sees an unchecked charge", f"{path}:{line}")
        if "QUESTIONS:" in call.task:
            return f"QUESTIONS:\n- How long is retention in round {call.round}?\n- Who is on call?\nCONFIDENCE: {confidence}"
        if "ANSWERS:" in call.task:
            return f'ANSWERS:\n- QUOTED: "events are kept for seven days"\n- NOT COVERED: No rota.\nCONFIDENCE: {confidence}'
        return vote(option, confidence, f"ARGUMENTS:\n- Point {call.round} of seat {call.seat} is that load is low.")

    def frame(self, call):
        return (
            "OPTIONS:\n- Postgres\n- Kafka\nDOMAIN: software\nCAST: marta, vesper, ines\nLANGUAGE: none\nCLARIFY: none"
        )

    def filing(self, call):
        return "FILINGS:\n" + "\n".join(f"{each} = NEW Redis" for each in re.findall(r"(?m)^(r\d+\.[A-T]):", call.task))

    def judge(self, call):
        return f"{ratings(call)}\nANYTHING NEW: yes\nALL ANSWERED: no"

    def plan(self, call):
        if "- read:" in call.task:
            # Three files of the map that no other plan takes.
            paths = list(dict.fromkeys(re.findall(r"(?m)^(\S+\.\w+) \(\d+ lines\)$", call.prompt))) or ["missing.txt"]
            first = 3 * (
                2 * "ABCDE".find(call.seat or "D") + ("last look" in call.task or "one more look" not in call.task)
            )
            return "LOOKUPS:\n" + "".join(f"- read: {paths[n % len(paths)]}\n" for n in range(first, first + 3))
        colleague = re.search(r"- (ask \w+):", call.task)
        return f"LOOKUPS:\n- {colleague[1]}: What would you check?" if colleague else "LOOKUPS: none"

    def check(self, call):
        raised = re.findall(r"(?m)^(\w+) \(\w+, (.*?)\):", call.task)
        merged = ", ".join(each for each, _ in raised)
        return "SUMMARY: It changes how cards are charged.\n" + finding(
            "The charge is unchecked",
            raised[0][1],
            MERGES=merged,
            STATUS="confirmed",
            EVIDENCE=f"{raised[0][1]} charges at once.",
        )

    def followup(self, call):
        return "It would cost about a week."

    def ask(self, call):
        return "ANSWER: I would check the write rate."

    def solo(self, call):
        return vote("A", 7)

    def synthesis(self, call):
        return (
            f"{'RECOMMENDATION' if 'RECOMMENDATION:' in call.task else 'CONCLUSION'}: Measure the write rate first.\n"
            "SUMMARY: The seats weighed load against replay.\nCONSENSUS:\n- Load is low today [r1.A]\n"
            "DISAGREEMENTS:\n- Whether replay is needed [r1.B]\n"
            "HIGHLIGHTS:\n- The load argument [r1.A]\nCRUX: A write rate above 5,000 a second."
        )

    def other(self, call):
        return "."
