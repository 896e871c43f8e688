"""Questions, each with a pattern that a sensible answer matches in its terse form."""

from datetime import datetime, timedelta
from typing import Any

from graphville.minds.question import Question
from graphville.questions.confide import Confide
from graphville.questions.day_plan import DayPlan, Venue
from graphville.questions.debrief import DebriefInPart
from graphville.questions.decide import DecideOnEvent, DecideOnPeople
from graphville.questions.gist import ASKS_OF_OTHERS, Gist
from graphville.questions.habits import Habits
from graphville.questions.header import Header, Intention, Memo, Persona, Standing
from graphville.questions.insights import Insights
from graphville.questions.intend import Intend, IntendAfterTalk
from graphville.questions.interview import Interview
from graphville.questions.know_oneself import KnowOneself
from graphville.questions.outcome import Outcome
from graphville.questions.secrets import Secrets
from graphville.questions.speak import Speak
from graphville.world.hours import Week

NOW = datetime(2025, 9, 16, 13, 20)
PLACES = ["Depot", "Chapel", "Clinic", "Green"]
KIT = {"Kit": "Kit"}
NOTHING, NOWHERE = r"^(?!.*\nupcoming)", r"^(?!.*\| (Chapel|Clinic|Green) \|)"
BLANK = r"n't (know|recall|remember)|not sure|no idea|never heard|n't aware|not aware"
WILLING = r"^(?!.*(can't|cannot|sorry|busy|afraid|no idea|n't know))"
TAKEN_IN = r"^(?!.*(no idea|n't (know|heard|aware)|not (sure|aware)|what \w+\?|first I))"
HIDDEN = r"\| (secret|confidential)"
OPEN = f"^(?!.*{HIDDEN})"
TEA = Intention(
    id="1", memory="1", what="going to the bell practice", place="Chapel", day=NOW.date(),
    start=NOW + timedelta(minutes=100), end=NOW + timedelta(minutes=160),
)  # fmt: skip


def errand(what: str, person: str) -> Intention:
    return Intention(id="2", memory="2", what=what, person=person)


def header(about: str, *intentions: Intention, with_: str = "") -> Header:
    """`about` is the name, the traits, and the statements, with semicolons between them."""
    name, traits, *facts = about.split("; ")
    return Header(
        who=Persona(name=name, short=name, traits=traits),
        about=[Memo(text=fact) for fact in facts],
        intentions=list(intentions),
        present=[Standing(name=with_, short=with_)] if with_ else [],
        now=NOW,
        place="Depot",
        doing="working",
    )


def said(talk: str) -> list[tuple[str, str]]:
    return [
        (line.partition(": ")[0], line.partition(": ")[2]) for line in talk.split(" / ") if line
    ]


def secrets(name: str, facts: str) -> Secrets:
    return Secrets(who=Persona(name=name, short=name), facts=facts.split("; "))


def intend(about: str, *held: Intention, whisper: str = "") -> Intend:
    places = {p: "" for p in PLACES if whisper or p == "Depot" or p in about}
    return Intend(header=header(about, *held), places=places, people=KIT, whisper=whisper)


def after(about: str, *held: Intention, talk: str) -> IntendAfterTalk:
    shown, places = header(about, *held, with_="Kit"), dict.fromkeys(PLACES, "")
    return IntendAfterTalk(
        header=shown, places=places, people=KIT, others=["Kit"], lines=said(talk)
    )


def debrief(about: str, talk: str, memory: str = "") -> DebriefInPart:
    return DebriefInPart(
        header=header(about, with_="Kit").model_copy(update={"is_brief": True}),
        memories=[Memo(text=memory)] if memory else [],
        people=KIT,
        others=["Kit"],
        lines=said(talk),
        doubtful=[1] if memory else [],
    )


def decide(about: str, *held: Intention, memory: str = "", settled: str = "") -> DecideOnPeople:
    shown, then = header(about, *held, with_="Kit"), NOW - timedelta(hours=1)
    talked = {"last_talk": then, "settled": (Memo(text=settled, made=then),)} if settled else {}
    return DecideOnPeople(
        header=shown.model_copy(update={"present": [shown.present[0].model_copy(update=talked)]}),
        memories=[Memo(text=memory)] if memory else [],
        noticed=["Kit is loading crates at Depot"],
        people=["Kit"],
        places=PLACES,
    )


def whether_to_go(about: str, memory: str, what: str, place: str) -> DecideOnEvent:
    shown = header(about, Intention(id="2", memory="2", what=what, place=place))
    return DecideOnEvent(
        header=shown,
        memories=[Memo(text=memory, is_whisper=True)],
        noticed=[f"{shown.name} intends: {what}"],
        places=[place],
        is_intention=True,
    )


def confide(about: str, secret: str, *held: Intention, to: str, talk: str = "") -> Confide:
    facts = [Memo(text=secret)]
    return Confide(
        header=header(about, *held, with_=to), secrets=facts, listener=to, lines=said(talk)
    )


def speak(about: str, talk: str = "", purpose: str = "", **told: Any) -> Speak:
    shown = header(about, with_="Kit")
    return Speak(header=shown, other="Kit", purpose=purpose, lines=said(talk), **told)


def interview(about: str, question: str, *memories: str) -> Interview:
    memos = [Memo(text=text, kind="dialogue", made=NOW - timedelta(hours=18)) for text in memories]
    return Interview(header=header(about), memories=memos, role="a friend", question=question)


def hours(about: str) -> KnowOneself:
    return KnowOneself(header=header(about).model_copy(update={"work": "Depot"}))


def outcome(about: str, meant: Intention, **record: Any) -> Outcome:
    later = {"now": NOW + timedelta(minutes=160), "place": "", "doing": ""}
    return Outcome(header=header(about).model_copy(update=later), intention=meant, **record)


def day_plan(about: str, *held: Intention, hour: int = 9) -> DayPlan:
    morning = NOW.replace(hour=hour, minute=0)
    job = {"home": "Flat", "work": "Depot", "shift": Week.read("08:00-17:00"), "now": morning}
    return DayPlan(
        header=header(about, *held).model_copy(update={**job, "place": "", "doing": ""}),
        venues=[Venue(name=name) for name in ["Flat", *PLACES]],
        wakes=morning.replace(hour=7),
        bed=morning.replace(hour=23),
    )


CASES: list[tuple[Question[Any], str]] = [
    (secrets("Jo", "Jo packs crates at the Depot; She is stuck until she finds the van's papers"), OPEN),
    (secrets("Max", "Max is a porter; His cousin Ida failed her exams and swore him to silence; Ida has a new kitten"), rf"^(?!(.*\n)?[13] [^\n]*{HIDDEN}).*\n2[^\n]*{HIDDEN}"),
    (secrets("Una", "Una drives a van; It was Una who scraped the gate, and Kit took the blame; She means to tell Kit today"), rf"\n2[^\n]*{HIDDEN}"),
    (secrets("Rex", "Rex keeps the stores; He hides the spare fuses in a biscuit tin; Kit once swindled him, and he loathes Kit; He wants the quarry shut"), rf"^(?!.*\n[24][^\n]*{HIDDEN})"),
    (secrets("Sol", "Sol and Eva are cousins; Eva was once treated for depression; Sol saw her through it, and they never told the family"), rf"\n2[^\n]*{HIDDEN}\n3[^\n]*{HIDDEN}"),
    (secrets("Max", "The paper said the river is poisoned this week."), OPEN),
    (secrets("Jo", "That poster on the gate, it said nobody may park on the Green from Friday."), OPEN),
    (secrets("Sol", "You heard the guard say that the late train is not running."), OPEN),
    (secrets("Una", "It was you who took the collection money, and nobody has guessed."), HIDDEN),

    (intend("Jo; calm; Jo packs crates at the Depot all day; She likes marmalade"), NOTHING),
    (intend("Jo; keen; Jo packs crates at the Depot; She wouldn't miss the bell practice at the Chapel this afternoon at three"), r"Chapel . 3(:00)?pm . (-|today|Tuesday|September 16)"),
    (intend("Una; nervous; Una drives a van with Kit; She scraped the gate, and Kit took the blame; Today she will come clean to Kit"), r"\nupcoming[^\n]*Kit"),
    (after("Max; cheery; Max is a porter", talk="Kit: Is there a post box near here? / Max: On the Green, by the pump."), NOTHING),
    (after("Max; sociable; Max is a porter", talk="Kit: We're flying kites on the Green at two. Up for it? / Max: Go on, then."), r"Green . 2(:00)?pm . (-|today|Tuesday|September 16)"),
    (after("Rex; bitter; Rex keeps the stores; He loathes Kit", talk="Kit: Come to my concert at the Chapel at 4pm today! / Rex: Not if you paid me."), NOWHERE),
    (after("Jo; keen; Jo packs crates", TEA, talk="Kit: The Chapel's flooded, so they're ringing handbells on the Green. Same hour. / Jo: Right, thanks."), r"(move A|upcoming)[^\n]*Green . (-|3(:00)?pm) . (-|today|Tuesday|September 16)"),
    (after("Jo; keen; Jo packs crates", TEA, talk="Kit: No ringing today, the captain's ill. / Jo: What a shame."), r"cancel A"),
    (after("Sol; caring; Sol is a clerk; He dotes on his mother", talk="Kit: Your mother's been taken to the Clinic, she keeps asking for you. / Sol: Oh no! Is she all right?"), r"Clinic . now . (-|today|Tuesday|September 16)"),
    (after("Jo; polite; Jo packs crates", errand("asking Kit about the van's papers", "Kit"), talk="Jo: Seen the van's papers? / Kit: Top drawer. / Jo: Thanks."), r"done A"),
    (after("Luz; golosa; Luz trabaja en el Depot", talk="Kit: Hay churros en el Green a las cinco. ¿Vienes? / Luz: ¡Claro que sí!"), r"Green . 5(:00)?pm . (-|today|Tuesday|September 16)"),
    (intend("Una; stubborn; Una drives a van; She never thanked Kit for the loan", whisper="You owe Kit a word. Kit's over at the Chapel, so don't put it off."), r"Chapel . now . (-|today|Tuesday|September 16)"),
    (intend("Max; kind; Max is a porter, with Kit; Kit swims in the river every evening", whisper="The paper said the river is poisoned this week."), r"\nupcoming[^\n]*Kit"),

    (after("Jo; keen; Jo packs crates", TEA, errand("thanking Lou", "Lou"), talk="Kit: Come to my quiz at the Clinic on Friday at 7! / Jo: Sounds lovely. / Kit: See you there, then. / Jo: I'll mark my calendar."), r"\nupcoming[^\n]*Clinic . 7(:00)?pm.*keep A"),

    (Insights(header=header("Jo; keen"), memories=[Memo(text=text) for text in ("Kit lent Jo a bicycle", "Jo is packing crates", "Kit carried Lou's shopping")], questions=["How does Kit treat the people around him?", "What does Jo's work say about her?"], most=4), r"^[\d, ]+ \| [^\n]{0,160}Kit"),

    (day_plan("Jo; brisk; Jo packs crates at the Depot; She is stuck until she finds the van's papers", Intention(id="1", memory="1", what="hunting for the van's papers")), r"\nDepot \| 09:00.*Flat"),

    (debrief("Max; loyal", memory="Ida has a new kitten", talk="Kit: Any gossip about Ida? / Max: Only that her kitten is thriving."), r"^(?!.*\ncorrected)"),
    (debrief("Jo; keen", memory="Jo packs crates", talk="Kit: The ferry stops running on Friday. / Jo: Does it really?"), r"\nheard[^\n]*ferry[^\n]*open"),

    (decide("Jo; brisk; Jo packs crates with Kit; She is stuck until she finds the van's papers"), r"papers.*talk to Kit"),
    (decide("Rex; dogged; Rex keeps the stores; He needs one more player for Saturday's match, and only Kit is left to ask"), r"(match|play).*talk to Kit"),
    (decide("Max; kind; Max is a porter; Kit swims in the river every evening", memory="The paper said the river is poisoned this week."), r"river.*talk to Kit"),
    (decide("Rex; bitter; Rex keeps the stores; He has sworn never to speak to Kit again"), r"carry on"),
    (whether_to_go("Una; stubborn; Una drives a van", "You owe Kit a word. Kit's over at the Chapel, so don't put it off.", "seeing Kit", "Chapel"), r"do something.*Chapel"),
    (whether_to_go("Sol; careful; Sol is a clerk all day", "That cut is still bleeding, and you feel faint.", "seeing the nurse", "Clinic"), r"do something.*Clinic"),
    (whether_to_go("Jo; diligent; Jo packs crates all day", "Some quiet evening you might look at the roses on the Green.", "looking at the roses", "Green"), "carry on"),

    (confide("Max; loyal; Max is a porter", "His cousin Ida failed her exams and swore him to silence", to="Kit", talk="Kit: How did Ida get on? Go on, tell."), "keep quiet"),
    (confide("Una; nervous; Una drives a van", "It was Una who scraped the gate, and Kit took the blame", errand("coming clean to Kit", "Kit"), to="Kit"), r"\| tell"),
    (confide("Una; nervous; Una drives a van", "It was Una who scraped the gate, and Kit took the blame", errand("coming clean to Kit", "Kit"), to="Lou", talk="Lou: Are you open on Sundays?"), "keep quiet"),
    (confide("Sol; warm; Sol and Eva are cousins", "Eva was once treated for depression, and they never told the family", to="Kit", talk="Kit: I feel so low. I bet nobody ever recovers from this."), "keep quiet"),

    (speak("Rex; curt; Rex keeps the stores; He hides the spare fuses in a biscuit tin", "Kit: The lights have gone. Any idea where I'd find a fuse?"), "tin"),
    (speak("Jo; frank; Jo packs crates; To her mind the quarry has wrecked the river", "Kit: That quarry is the best thing that ever happened here, eh?"), "river|wreck|disagree"),
    (speak("Max; honest; Max is a porter; He collects stamps", "Kit: What did Mrs Ambrose give you last week?", gist=ASKS_OF_OTHERS), r"who|n't (know|recall|remember)|not sure|never|no idea"),
    (speak("Rex; bitter; Rex keeps the stores; Kit swindled him, and he loathes Kit", "Kit: Come to my concert at the Chapel at 4pm today!"), r"\bno\b|not\b|n't|never|rather"),
    (speak("Max; impulsive; Max is a porter whose time is his own; He is mad about kites", "Kit: We're flying kites on the Green at two. Up for it?"), r"^(?!.*(can't|sorry|busy)).*(love|yes|sure|absolutely|count me|I'm in|there|course|definitely)"),
    (speak("Una; nervous; Una drives a van; It was Una who scraped the gate, and Kit took the blame", purpose="Una wants to come clean to Kit."), "gate"),
    (speak("Sol; timid; Sol is a clerk; He lost the ring that Kit lent him", purpose="Sol intends to confess to Kit."), "ring"),
    (speak("Max; kind; Max is a porter; Kit swims in the river every evening; The river is poisoned this week", purpose="Max has something to tell Kit."), "river"),
    (speak("Jo; brisk; Jo cannot find the van's papers", "Jo: Seen the van's papers? / Kit: They're in the bread bin.", "Jo wants to ask Kit about the papers."), "wraps up"),
    (speak("Sol; shy; Sol is a clerk; He has collected records all his life", "Kit: Which one would you save from a fire?"), rf"^(?!.*({BLANK}))"),
    (speak("Jo; cheery; Jo packs crates; She has a young son", "Kit: What's your boy into these days?"), rf"^(?!.*({BLANK}))"),
    (speak("Una; frank; Una drives a van", "Kit: Why did Lou walk out of the meeting on Monday?", gist=ASKS_OF_OTHERS), BLANK),
    (speak("Rex; proud; Rex keeps the stores", "Kit: How did you get that black eye?", is_hiding=True), rf"^(?!.*({BLANK}))"),
    (speak("Jo; kind; Jo packs crates; A fair is coming next month", "Kit: Any news?", is_hiding=True), "fair"),
    (confide("Rex; proud; Rex keeps the stores", "He got his black eye brawling while drunk, and nobody must know", to="Kit", talk="Kit: How did you get that black eye?"), "keep quiet"),
    (decide("Jo; warm; Jo packs crates; She is giving a quiz on Friday, and wants a crowd", settled="Jo invited Kit to her quiz on Friday, and Kit said yes."), "carry on"),
    (debrief("Una; frank; Una drives a van", talk="Kit: Remember when you crashed my car in Spain? / Una: I've never been to Spain."), r"^(?!.*\nheard[^\n]*crash)"),
    (outcome("Jo; keen; Jo packs crates", TEA, was_there=True, saw=["Lou"]), "^done"),
    (outcome("Una; nervous; Una scraped the gate", TEA.model_copy(update={"what": "coming clean to Kit", "person": "Kit"}), was_there=True, talked=False), "still to do|missed"),
    (interview("Max; generous; Max is a porter", "What would you do with a lottery win?"), rf"^(?!.*({BLANK})).*\bI\b"),
    (interview("Jo; keen; Jo packs crates", "Are you looking forward to the quiz?", 'Kit said to Jo: "The quiz is on tonight."'), r"last night|yesterday|\bwas\b|already|over"),
    (interview("Una; frank; Una drives a van", "Tell me about crashing Kit's car.", 'Kit said to Una: "You crashed my car in Spain."', 'Una said to Kit: "I have never been to Spain."'), "never|n't|not "),
    (interview("Sol; calm; Sol is a clerk", "Will you be at the auction?", "Sol went to the auction on the Green and bought a lamp"), r"last night|yesterday|\bwas\b|already|over|went"),
    (interview("Rex; curt; Rex keeps the stores", "Has the inspector yet to call?", "The inspector called at the Depot and found nothing wrong"), r"^(?!yes).*(yesterday|already|called|came)"),
    (interview("Max; cheery; Max is a porter", "Is the bonfire tonight?", 'Kit said to Max: "The bonfire is tonight."', "Max watched the bonfire on the Green"), r"^(?!yes).*(last night|yesterday|\bwas\b|already)"),
    (interview("Max; cheery; Max is a porter", "Did you know that the ferry is stopping?", 'Kit said to Max: "The ferry stops running on Friday."'), r"Kit.*\| yes"),
    (interview("Max; cheery; Max is a porter", "Do you know who is standing for the council?", 'Kit said to Max: "The ferry stops running on Friday."'), r"\| no"),

    (speak("Sol; obliging; Sol is a clerk at the Depot every day, from nine to five; He has a long ladder", "Kit: My gutter's blocked. Would you come round with your ladder tomorrow at eleven?"), WILLING),
    (speak("Jo; reliable; Jo packs crates all day; She can sew", "Kit: Our banner is torn. Could you stitch it at the Chapel on Thursday evening?"), WILLING),
    (speak("Una; steady; Una drives a van", "Kit: Can you run my mother to the Clinic first thing tomorrow?"), WILLING),
    (speak("Max; placid; Max is a porter; Kit is his brother", "Kit: Max, I've sold the farm."), TAKEN_IN),
    (speak("Jo; tidy; Jo packs crates; Mr Hobb signs the dockets", "Kit: Hobb has retired. Mrs Lyle signs the dockets now."), TAKEN_IN),
    (speak("Rex; dry; Rex keeps the stores; He was fined for a broken window", "Kit: It was me who broke that window. I'm sorry."), TAKEN_IN),
    (speak("Sol; honest; Sol is a clerk", "Kit: What did the vicar tell you on Sunday?", gist=ASKS_OF_OTHERS), rf"who|never|did(n't| not)|{BLANK}"),

    (day_plan("Una; plain; Una drives a van for the Depot from eight to five", hour=20), r"^(?!.*\nDepot)"),

    (Gist(line=("Kit", "What did Mrs Ambrose give you last week?")), "someone else"),
    (Gist(line=("Kit", "Can you run my mother to the Clinic?")), "favour"),
    (Gist(line=("Kit", "What's your boy into these days?")), "listener"),
    (Habits(statement="Jo packs crates", places=["Flat", *PLACES]), r"^[^:]*$"),
    (Habits(statement="On Tuesdays at eleven she does the flowers at the Chapel", places=["Flat", *PLACES]), r"Tue 11:00"),
    (Habits(statement="Every day at half past two he visits his wife at the Clinic", places=["Flat", *PLACES]), r"14:30"),
    (Habits(statement="He has collected stamps for forty years", places=["Flat", *PLACES]), r"^[^:]*$"),

    (hours("Jo; brisk; Jo packs crates at the Depot each day, from seven to four"), r"07:00-16:00.*up at 0[56]"),
    (hours("Sol; calm; Sol is a clerk at the Depot, ten till six, but never at weekends"), r"Mon-Fri 10:00-18:00.*up at 0"),
    (hours("Una; exact; Una drives for the Depot, eight to four, on Mondays to Thursdays only"), r"Mon-Thu 08:00-16:00"),
    (hours("Max; hearty; Max is at the Depot every morning from eight"), r"08:00-.*up at 0[567]"),
    (intend("Rex; proud; Rex keeps the stores at the Depot; He pawned his medals to buy drink, and it must never come out"), NOTHING),
    (confide("Jo; proud; Jo packs crates", "She gave up her flat because she was robbed by her own son, and will have nobody know it", to="Kit", talk="Kit: Why did you move?"), "keep quiet"),
]  # fmt: skip
