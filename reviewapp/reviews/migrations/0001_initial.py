import django.db.models.deletion
import django.utils.timezone
import reviewapp.database.fields
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('rubrics', '0001_initial'),
        ('studies', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Assignment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.CharField(choices=[('reserved', 'Reserved'), ('lapsed', 'Lapsed'), ('skipped', 'Skipped'), ('submitted', 'Submitted'), ('sent_back', 'Sent Back')], default='reserved', max_length=10)),
                ('purpose', models.CharField(choices=[('regular', 'Regular'), ('requested', 'Requested'), ('check', 'Check'), ('imported', 'Imported')], default='regular', max_length=10)),
                ('is_set_aside', models.BooleanField(default=False)),
                ('is_influenced', models.BooleanField(default=False)),
                ('hides_code', models.BooleanField(default=False)),
                ('order', reviewapp.database.fields.CompactJSONField()),
                ('expires_at', models.DateTimeField(null=True)),
                ('touched_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('active_seconds', models.FloatField(default=0)),
                ('check_answer', models.CharField(blank=True, default='', max_length=6)),
                ('note', models.TextField(blank=True, default='')),
                ('note_author_id', models.BigIntegerField(null=True)),
                ('draft', reviewapp.database.fields.CompactJSONField(default=dict)),
                ('draft_floor', models.BigIntegerField(default=0)),
                ('evaluator', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('group', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='studies.group')),
                ('rubric_version', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='rubrics.rubricversion')),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='studies.study')),
            ],
        ),
        migrations.CreateModel(
            name='Check',
            fields=[
                ('group', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='known', serialize=False, to='studies.group')),
                ('use', models.CharField(choices=[('qualification', 'qualification'), ('mixed', 'mixed in'), ('retired', 'retired')], max_length=15)),
                ('result', models.CharField(blank=True, max_length=10)),
                ('levels', reviewapp.database.fields.CompactJSONField(default=dict)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='checks', to='studies.study')),
            ],
        ),
        migrations.CreateModel(
            name='Discussion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('criterion', models.CharField(blank=True, default='', max_length=60)),
                ('title', models.CharField(max_length=120)),
                ('is_open', models.BooleanField(default=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('group', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='discussions', to='studies.group')),
                ('reviewers', models.ManyToManyField(related_name='+', to=settings.AUTH_USER_MODEL)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='discussions', to='studies.study')),
            ],
        ),
        migrations.CreateModel(
            name='Comment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('is_from_lead', models.BooleanField()),
                ('text', models.TextField(blank=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('author', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('discussion', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='comments', to='reviews.discussion')),
            ],
        ),
        migrations.CreateModel(
            name='Revision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('is_independent', models.BooleanField()),
                ('decision', models.CharField(blank=True, max_length=10)),
                ('winner', models.CharField(blank=True, max_length=6)),
                ('calculated_order', reviewapp.database.fields.CompactJSONField()),
                ('scores', reviewapp.database.fields.CompactJSONField()),
                ('justifications', reviewapp.database.fields.CompactJSONField(default=dict)),
                ('rationale', models.TextField(blank=True, default='')),
                ('text_digest', models.CharField(blank=True, default='', max_length=64)),
                ('audit_entry', models.BigIntegerField()),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('assignment', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='revisions', to='reviews.assignment')),
                ('rubric_version', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='rubrics.rubricversion')),
            ],
        ),
        migrations.AddField(
            model_name='assignment',
            name='last_independent',
            field=models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='reviews.revision'),
        ),
        migrations.AddField(
            model_name='assignment',
            name='latest',
            field=models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='reviews.revision'),
        ),
        migrations.CreateModel(
            name='ImportPart',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('batch', models.BigIntegerField(db_index=True)),
                ('action', models.CharField(max_length=20)),
                ('audit_entry', models.BigIntegerField()),
                ('undo_entry', models.BigIntegerField(null=True)),
                ('rows', reviewapp.database.fields.CompactJSONField()),
                ('contents', reviewapp.database.fields.CompactJSONField(default=list)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='studies.study')),
            ],
        ),
        migrations.CreateModel(
            name='Ruling',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('accept', 'Accept'), ('rule', 'Rule'), ('bulk', 'Bulk'), ('withdraw', 'Withdraw')], max_length=10)),
                ('decision', models.CharField(blank=True, max_length=10)),
                ('winner', models.CharField(blank=True, max_length=6)),
                ('rationale', models.TextField(blank=True, default='')),
                ('text_digest', models.CharField(blank=True, default='', max_length=64)),
                ('audit_entry', models.BigIntegerField()),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('group', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='rulings', to='studies.group')),
                ('lead', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Outcome',
            fields=[
                ('group', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='outcome', serialize=False, to='studies.group')),
                ('number', models.PositiveIntegerField()),
                ('status', models.CharField(default='waiting', max_length=10)),
                ('attention', models.SmallIntegerField(default=9)),
                ('winner', models.CharField(blank=True, default='', max_length=6)),
                ('reviews', models.PositiveIntegerField(default=0)),
                ('awaited', models.PositiveIntegerField(default=0)),
                ('margin', models.FloatField(null=True)),
                ('confidence', models.CharField(blank=True, default='', max_length=6)),
                ('scores', reviewapp.database.fields.CompactJSONField(default=dict)),
                ('calculated_order', reviewapp.database.fields.CompactJSONField(default=list)),
                ('leaders', reviewapp.database.fields.CompactJSONField(default=list)),
                ('sole_leader', models.CharField(blank=True, default='', max_length=6)),
                ('version', models.PositiveIntegerField(default=0)),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='studies.study')),
                ('ruling', models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='reviews.ruling')),
            ],
        ),
        migrations.CreateModel(
            name='Ticket',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('review', 'Review'), ('vote', 'Vote')], default='review', max_length=10)),
                ('subject', models.CharField(blank=True, default='', max_length=60)),
                ('lane', models.SmallIntegerField(choices=[(0, 'First'), (1, 'Main')], default=1)),
                ('position', models.BigIntegerField()),
                ('capacity', models.PositiveIntegerField()),
                ('requested', models.PositiveIntegerField(default=0)),
                ('taken', models.PositiveIntegerField(default=0)),
                ('pinned', models.PositiveIntegerField(default=0)),
                ('group', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='tickets', to='studies.group')),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='studies.study')),
            ],
        ),
        migrations.AddField(
            model_name='assignment',
            name='ticket',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='reviews.ticket'),
        ),
        migrations.AddConstraint(
            model_name='revision',
            constraint=models.UniqueConstraint(fields=('assignment', 'number'), name='revision_number'),
        ),
        migrations.AddIndex(
            model_name='outcome',
            index=models.Index(fields=['study', 'attention', 'number'], name='outcome_by_attention'),
        ),
        migrations.AddIndex(
            model_name='outcome',
            index=models.Index(fields=['study', 'status', 'number'], name='outcome_by_status'),
        ),
        migrations.AddIndex(
            model_name='ticket',
            index=models.Index(condition=models.Q(('taken__lt', models.F('capacity'))), fields=['study', 'kind', 'lane', 'position'], name='ticket_with_room'),
        ),
        migrations.AddConstraint(
            model_name='ticket',
            constraint=models.UniqueConstraint(fields=('group', 'subject'), name='one_ticket'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(fields=['study', 'evaluator', 'state'], name='assignment_by_person'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(fields=['rubric_version', 'state'], name='assignment_by_rubric'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(condition=models.Q(('expires_at__isnull', False)), fields=['study', 'expires_at'], name='reservation_by_expiry'),
        ),
        migrations.AddConstraint(
            model_name='assignment',
            constraint=models.UniqueConstraint(fields=('ticket', 'evaluator'), name='one_turn'),
        ),
    ]
