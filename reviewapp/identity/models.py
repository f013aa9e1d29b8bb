"""The identity tables. They refer to studies, groups and candidates by plain numbers, so that no
query through the ORM can cross from a candidate to its system."""

import secrets

from django.db import models
from django.utils import timezone

from reviewapp.database.fields import CompactJSONField


def new_secret() -> str:
    return secrets.token_hex(16)


class Import(models.Model):
    """Something brought into a study, from the upload to the codes that it was given."""

    class Kind(models.TextChoices):
        CANDIDATES = "candidates"
        RATINGS = "ratings"
        COPY = "copy"
        UNDO = "undo"
        REVISION = "revision"
        MASKS = "masks"  # only while masks are being applied

    class State(models.TextChoices):
        DRAFT = "draft"
        STAGING = "staging"
        DONE = "done"
        UNDOING = "undoing"  # ratings and votes leave in parts
        UNDONE = "undone"

    study_id = models.BigIntegerField(null=True, db_index=True)  # empty until a study is made
    actor_id = models.BigIntegerField()
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.CANDIDATES)
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    job_id = models.BigIntegerField(null=True)
    seed = models.CharField(max_length=40, default=new_secret)
    salt = models.CharField(max_length=32, default=new_secret)
    # The run that may write this study's staged groups. Any older run finds out and stops.
    claim = models.CharField(max_length=32, blank=True)
    first_group = models.PositiveIntegerField(default=0)
    last_group = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    touched_at = models.DateTimeField(default=timezone.now)
    error = models.TextField(blank=True)
    error_field = models.CharField(max_length=60, blank=True)
    systems = CompactJSONField(default=list)
    options = CompactJSONField(default=dict)
    summary = CompactJSONField(null=True)
    uploads = CompactJSONField(default=list)  # [name, name in storage, bytes]


class GroupIdentity(models.Model):
    """Where one group's candidates came from. A replaced row stays, as a hash covers it."""

    brought_by = models.ForeignKey(Import, models.CASCADE, related_name="groups")
    group_id = models.BigIntegerField(unique=True)
    is_current = models.BooleanField(default=True)
    key = models.TextField()  # what later imports join on: the source id, or the prompt's digest
    source_id = models.TextField(blank=True)
    sample = models.TextField()
    candidates = CompactJSONField()  # [uid, system], in the order of their codes
    details = CompactJSONField()  # a GroupDetails


class Original(models.Model):
    """A masked candidate as it was written."""

    uid = models.BigIntegerField(primary_key=True)
    study_id = models.BigIntegerField(db_index=True)
    group_id = models.BigIntegerField(db_index=True)
    hidden = CompactJSONField()
    shown_with = CompactJSONField(null=True)
    output = CompactJSONField()


class MaskRules(models.Model):
    """A lead's corrections to the masking of one study."""

    study_id = models.BigIntegerField(primary_key=True)
    hide = CompactJSONField(default=list)
    show = CompactJSONField(default=list)
