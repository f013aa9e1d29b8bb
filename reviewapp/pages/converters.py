from django.urls.converters import StringConverter

from reviewapp.studies.codes import CANDIDATE_CODE, GROUP_CODE, TURN_CODE


class GroupCode(StringConverter):
    regex = GROUP_CODE


class GroupOrTurnCode(StringConverter):
    regex = f"{GROUP_CODE}|{TURN_CODE}"


class CandidateCode(StringConverter):
    regex = CANDIDATE_CODE
