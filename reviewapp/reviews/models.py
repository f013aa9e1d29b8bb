from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.database.fields import CompactJSONField
from reviewapp.method.decisions import Review
from reviewapp.method.outcomes import Status
from reviewapp.rubrics.models import RubricVersion
from reviewapp.studies.codes import group_code, turn_code
from reviewapp.studies.models import Group, Study


class Ticket(models.Model):
    """A place in the queue: one group to review, or one pair to vote on, by some people."""

    class Kind(models.TextChoices):
        REVIEW = "review"
        VOTE = "vote"

    class Lane(models.IntegerChoices):
        FIRST = 0  # the reliability subset, and work that came back
        MAIN = 1

    study = models.ForeignKey(Study, models.CASCADE, related_name="+", db_index=False)
    group = models.ForeignKey(Group, models.CASCADE, related_name="tickets", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.REVIEW)
    subject = models.CharField(max_length=60, blank=True, default="")  # empty: the whole group
    lane = models.SmallIntegerField(choices=Lane, default=Lane.MAIN)
    position = models.BigIntegerField()
    capacity = models.PositiveIntegerField()
    # How many of the last places were asked for because reviews disagreed.
    requested = models.PositiveIntegerField(default=0)
    taken = models.PositiveIntegerField(default=0)
    # The places that a calibration or the lab needs, whatever the study's own number becomes.
    pinned = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["group", "subject"], name="one_ticket")]
        indexes = [
            models.Index(
                fields=["study", "kind", "lane", "position"],
                condition=Q(taken__lt=F("capacity")),
                name="ticket_with_room",
            )
        ]

    @property
    def regular(self) -> int:
        """The places that were not asked for over a disagreement."""
        return self.capacity - self.requested


class Assignment(models.Model):
    """One person's turn at one ticket, from the reservation to their latest revision."""

    class State(models.TextChoices):
        RESERVED = "reserved"
        LAPSED = "lapsed"
        SKIPPED = "skipped"
        SUBMITTED = "submitted"
        SENT_BACK = "sent_back"

    class Purpose(models.TextChoices):
        REGULAR = "regular"
        REQUESTED = "requested"
        CHECK = "check"
        IMPORTED = "imported"

    ticket = models.ForeignKey(Ticket, models.CASCADE, related_name="assignments", db_index=False)
    study = models.ForeignKey(Study, models.CASCADE, related_name="+", db_index=False)
    group = models.ForeignKey(Group, models.CASCADE, related_name="assignments")
    evaluator = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    state = models.CharField(max_length=10, choices=State, default=State.RESERVED)
    purpose = models.CharField(max_length=10, choices=Purpose, default=Purpose.REGULAR)
    is_set_aside = models.BooleanField(default=False)
    is_influenced = models.BooleanField(default=False)  # send-back, discussion or tournament
    # Among other groups' codes, a check's or a swapped repeat's would stand out.
    hides_code = models.BooleanField(default=False)
    order = CompactJSONField()  # candidate codes, as shown
    rubric_version = models.ForeignKey(
        RubricVersion, models.PROTECT, related_name="+", db_index=False
    )
    expires_at = models.DateTimeField(null=True)  # set only while reserved
    touched_at = models.DateTimeField(default=timezone.now)
    active_seconds = models.FloatField(default=0)
    # Revisions are deleted only with their assignment, so these need no constraint or index.
    latest = models.ForeignKey(
        "Revision",
        models.DO_NOTHING,
        null=True,
        related_name="+",
        db_index=False,
        db_constraint=False,
    )
    last_independent = models.ForeignKey(
        "Revision",
        models.DO_NOTHING,
        null=True,
        related_name="+",
        db_index=False,
        db_constraint=False,
    )
    check_answer = models.CharField(max_length=6, blank=True, default="")  # of a ballot
    note = models.TextField(blank=True, default="")  # from the lead who last sent it back
    note_author_id = models.BigIntegerField(null=True)
    draft = CompactJSONField(default=dict)  # field name to [value, stamp]
    draft_floor = models.BigIntegerField(default=0)  # stamps up to this one have been submitted

    class Meta:
        constraints = [models.UniqueConstraint(fields=["ticket", "evaluator"], name="one_turn")]
        indexes = [
            models.Index(fields=["study", "evaluator", "state"], name="assignment_by_person"),
            models.Index(fields=["rubric_version", "state"], name="assignment_by_rubric"),
            models.Index(
                fields=["study", "expires_at"],
                condition=Q(expires_at__isnull=False),
                name="reservation_by_expiry",
            ),
        ]

    @property
    def code(self) -> str:
        """What stands for the group, for the person whose turn this is."""
        return turn_code(self.pk) if self.hides_code else self.group.code


class Revision(models.Model):
    """A review as submitted once. Only erasing its author changes it, by blanking their text."""

    assignment = models.ForeignKey(
        Assignment, models.CASCADE, related_name="revisions", db_index=False
    )
    number = models.PositiveIntegerField()
    rubric_version = models.ForeignKey(
        RubricVersion, models.PROTECT, related_name="+", db_index=False
    )
    is_independent = models.BooleanField()
    decision = models.CharField(max_length=10, blank=True)
    winner = models.CharField(max_length=6, blank=True)
    calculated_order = CompactJSONField()
    scores = CompactJSONField()
    justifications = CompactJSONField(default=dict)
    rationale = models.TextField(blank=True, default="")
    text_digest = models.CharField(max_length=64, blank=True, default="")
    audit_entry = models.BigIntegerField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment", "number"], name="revision_number")
        ]

    @property
    def review(self) -> Review:
        return Review(self.scores, self.justifications, self.decision, self.winner, self.rationale)


class ImportPart(models.Model):
    """The rows that one audit entry of an import of ratings or votes covers.

    Undoing it takes them out of their table, and keeps here what that entry sealed.
    """

    study = models.ForeignKey(Study, models.CASCADE, related_name="+")
    batch = models.BigIntegerField(db_index=True)  # the import's number
    action = models.CharField(max_length=20)
    audit_entry = models.BigIntegerField()
    undo_entry = models.BigIntegerField(null=True)
    rows = CompactJSONField()  # their ids
    contents = CompactJSONField(default=list)


class Ruling(models.Model):
    """A lead's word on a group. A later ruling replaces it in the outcome, and it stays here."""

    class Kind(models.TextChoices):
        ACCEPT = "accept"
        RULE = "rule"
        BULK = "bulk"
        WITHDRAW = "withdraw"  # hands the group back to its reviews

    group = models.ForeignKey(Group, models.CASCADE, related_name="rulings")
    lead = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind)
    decision = models.CharField(max_length=10, blank=True)
    winner = models.CharField(max_length=6, blank=True)
    rationale = models.TextField(blank=True, default="")
    text_digest = models.CharField(max_length=64, blank=True, default="")
    audit_entry = models.BigIntegerField()
    created_at = models.DateTimeField(default=timezone.now)


class Outcome(models.Model):
    """Where a group stands, kept up to date from its reviews and ruling. It holds no bodies."""

    class Attention(models.IntegerChoices):
        """The order of a lead's queue."""

        DISPUTE = 1
        OVERRIDE = 2
        EXCLUSION = 3
        TIE = 4
        LOW_CONFIDENCE = 5
        UNDECIDED = 6
        ROUTINE = 7
        RULED = 8
        NOT_READY = 9
        REOPENED = 10  # waits for something that a lead asked for

    group = models.OneToOneField(Group, models.CASCADE, primary_key=True, related_name="outcome")
    study = models.ForeignKey(Study, models.CASCADE, related_name="+", db_index=False)
    number = models.PositiveIntegerField()
    status = models.CharField(max_length=10, default=Status.WAITING.value)
    attention = models.SmallIntegerField(default=Attention.NOT_READY.value)
    winner = models.CharField(max_length=6, blank=True, default="")
    reviews = models.PositiveIntegerField(default=0)
    # Raised above the study's number when a lead asks for one more review.
    awaited = models.PositiveIntegerField(default=0)
    margin = models.FloatField(null=True)
    confidence = models.CharField(max_length=6, blank=True, default="")
    scores = CompactJSONField(default=dict)  # code to mean total, as shown
    calculated_order = CompactJSONField(default=list)
    leaders = CompactJSONField(default=list)
    # Empty in a calculated tie, and while ratings from elsewhere leave a candidate unscored.
    sole_leader = models.CharField(max_length=6, blank=True, default="")
    ruling = models.ForeignKey(
        Ruling, models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False
    )
    version = models.PositiveIntegerField(default=0)  # lets a lead's form notice a change

    class Meta:
        indexes = [
            models.Index(fields=["study", "attention", "number"], name="outcome_by_attention"),
            models.Index(fields=["study", "status", "number"], name="outcome_by_status"),
        ]

    @property
    def code(self) -> str:
        return group_code(self.number)

    @property
    def is_ruled(self) -> bool:
        return self.attention == self.Attention.RULED

    @property
    def is_calculated_tie(self) -> bool:
        return len(self.leaders) > 1


class Check(models.Model):
    """A lead's known answer for a group, which then counts towards nothing else."""

    class Use(models.TextChoices):
        QUALIFICATION = "qualification", _("qualification")
        MIXED = "mixed", _("mixed in")
        RETIRED = "retired", _("retired")

    group = models.OneToOneField(Group, models.CASCADE, primary_key=True, related_name="known")
    study = models.ForeignKey(Study, models.CASCADE, related_name="checks")
    use = models.CharField(max_length=15, choices=Use)
    result = models.CharField(max_length=10, blank=True)  # a winner's code, tie or exclude
    levels = CompactJSONField(default=dict)  # in a score-only study: code to its level, 1 to 5


class Discussion(models.Model):
    """A thread on one group, among its reviewers, or on one criterion, among the whole team."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="discussions")
    group = models.ForeignKey(Group, models.CASCADE, null=True, related_name="discussions")
    criterion = models.CharField(max_length=60, blank=True, default="")
    title = models.CharField(max_length=120)  # the group's code or the criterion's name
    reviewers = models.ManyToManyField(User, related_name="+")
    is_open = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)


class Comment(models.Model):
    discussion = models.ForeignKey(Discussion, models.CASCADE, related_name="comments")
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    is_from_lead = models.BooleanField()
    text = models.TextField(blank=True)  # empty once its author has been erased
    created_at = models.DateTimeField(default=timezone.now)
