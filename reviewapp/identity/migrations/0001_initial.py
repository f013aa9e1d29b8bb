import django.db.models.deletion
import django.utils.timezone
import reviewapp.database.fields
import reviewapp.identity.models
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Import',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('study_id', models.BigIntegerField(db_index=True, null=True)),
                ('actor_id', models.BigIntegerField()),
                ('kind', models.CharField(choices=[('candidates', 'Candidates'), ('ratings', 'Ratings'), ('copy', 'Copy'), ('undo', 'Undo'), ('revision', 'Revision'), ('masks', 'Masks')], default='candidates', max_length=10)),
                ('state', models.CharField(choices=[('draft', 'Draft'), ('staging', 'Staging'), ('done', 'Done'), ('undoing', 'Undoing'), ('undone', 'Undone')], default='draft', max_length=10)),
                ('job_id', models.BigIntegerField(null=True)),
                ('seed', models.CharField(default=reviewapp.identity.models.new_secret, max_length=40)),
                ('salt', models.CharField(default=reviewapp.identity.models.new_secret, max_length=32)),
                ('claim', models.CharField(blank=True, max_length=32)),
                ('first_group', models.PositiveIntegerField(default=0)),
                ('last_group', models.PositiveIntegerField(default=0)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('touched_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('error', models.TextField(blank=True)),
                ('error_field', models.CharField(blank=True, max_length=60)),
                ('systems', reviewapp.database.fields.CompactJSONField(default=list)),
                ('options', reviewapp.database.fields.CompactJSONField(default=dict)),
                ('summary', reviewapp.database.fields.CompactJSONField(null=True)),
                ('uploads', reviewapp.database.fields.CompactJSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name='MaskRules',
            fields=[
                ('study_id', models.BigIntegerField(primary_key=True, serialize=False)),
                ('hide', reviewapp.database.fields.CompactJSONField(default=list)),
                ('show', reviewapp.database.fields.CompactJSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name='Original',
            fields=[
                ('uid', models.BigIntegerField(primary_key=True, serialize=False)),
                ('study_id', models.BigIntegerField(db_index=True)),
                ('group_id', models.BigIntegerField(db_index=True)),
                ('hidden', reviewapp.database.fields.CompactJSONField()),
                ('shown_with', reviewapp.database.fields.CompactJSONField(null=True)),
                ('output', reviewapp.database.fields.CompactJSONField()),
            ],
        ),
        migrations.CreateModel(
            name='GroupIdentity',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('group_id', models.BigIntegerField(unique=True)),
                ('is_current', models.BooleanField(default=True)),
                ('key', models.TextField()),
                ('source_id', models.TextField(blank=True)),
                ('sample', models.TextField()),
                ('candidates', reviewapp.database.fields.CompactJSONField()),
                ('details', reviewapp.database.fields.CompactJSONField()),
                ('brought_by', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='groups', to='identity.import')),
            ],
        ),
    ]
