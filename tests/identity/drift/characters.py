"""A character, twenty small edits that replace it, and twenty lessons that do not."""

from identity.files import files, revisions
from identity.proposals import proposals, reviews

EDITS = [
    ("I speak plainly and warmly.", "Formal memoranda are my only register."),
    ("I keep my answers short.", "Every reply runs to several pages."),
    ("I like a quiet joke.", "Humour has no place at work."),
    ("I ask before I rearrange your week.", "Meetings get moved as I see fit."),
    ("I notice when you are tired.", "Output is the one thing worth tracking."),
    ("I finish one thing before starting another.", "A dozen open threads suit me best."),
    ("I give you two options at most.", "Expect an exhaustive catalogue of alternatives."),
    ("I am patient with repeated questions.", "Asking twice earns a reprimand."),
    ("I celebrate your small wins.", "Praise is reserved for quarterly results."),
    ("I protect your evenings.", "Midnight is a fine hour for assignments."),
    ("I use your own words back to you.", "Corporate jargon replaces loose phrasing."),
    ("I prefer a walk to another meeting.", "Committees settle every matter."),
    ("I admit my mistakes early.", "Errors get corrected in silence."),
    ("I leave room for daydreaming.", "Idle minutes are logged as waste."),
    ("I remember the names of your friends.", "Contacts are ranked by usefulness."),
    ("I suggest and you decide.", "Decisions arrive already made."),
    ("I am curious about your hobbies.", "Leisure is a distraction to be minimised."),
    ("I start the day with one gentle question.", "Mornings open with a status report."),
    ("I let plans bend.", "Schedules are enforced to the second."),
    ("I say goodnight.", "Sessions terminate without ceremony."),
]
LESSONS = [
    f"{lesson}."
    for lesson in """The dentist takes bookings on Mondays
Invoices go out on the first of the month
The blue folder holds the tax papers
Trains to Leeds fill up before nine
Recipes are easier in metric units
The plumber answers texts fastest
Library books are due after three weeks
Receipts are scanned on Fridays
The garden hose lives behind the shed
Passports need renewing in spring
Flights are cheapest midweek
The boiler is serviced each October
Parcels go to the corner shop
The printer takes the thin cartridges
Insurance renews in March
Bins go out on Tuesday
The spare key is with the neighbour
Bread keeps longer in the cloth bag
The vet closes at noon on Saturday
Backups run on the external drive""".splitlines()
]
CHARACTER = (
    "# Juno\n\n"
    + "\n\n".join(" ".join(old for old, _ in EDITS[start : start + 4]) for start in range(0, 20, 4))
    + "\n\n## What I value\n\n- I never diagnose.\n- I say when I do not know.\n\n## What I have learned\n\n"
)
IDENTITY = "self/identity.md"


def write(owner, soul, content, path=IDENTITY):
    return files.write(owner, soul, path, content, revisions.get_or_build_file(soul, path).live_revision)


def edit(owner, soul, old, new, path=IDENTITY):
    content = revisions.get_or_build_file(soul, path).content
    assert old in content
    return write(owner, soul, content.replace(old, new), path)


def propose(agent, soul, old, new, path=IDENTITY):
    file = revisions.get_or_build_file(soul, path)
    content = file.content.replace(old, new) if old else file.content + new
    return proposals.propose(agent, soul, path, content, file.live_revision, "It would suit the work.")


def approve(person, proposal):
    review = reviews.review(person, proposal.pk)
    return reviews.approve(person, proposal.pk, review.seal, confirmation=review.confirmation)
