"""Stored reports have a new layout. They are worked out again when opened."""

from django.db import migrations


class Migration(migrations.Migration):

    dependencies = [
        ('reports', '0001_initial'),
    ]

    operations = [
        migrations.RunSQL('DELETE FROM reports_report', 'DELETE FROM reports_report'),
    ]
