from tests.deployment.installation import Installation

ASK_AFTER_AN_OUTAGE = """
from django.db import connection
connection.pool.open()
held = [connection.pool.getconn() for _thread in range(12)]
with connection.Database.connect(**connection.get_connection_params()) as other:
    for each in held:
        connection.pool.putconn(each)
        other.execute("SELECT pg_terminate_backend(%s, 60000)", [each.info.backend_pid])
with connection.cursor() as cursor:
    cursor.execute("SELECT 1")
    print(cursor.fetchone()[0])
"""


def test_a_pool_whose_connections_died_while_idle_serves_at_once(blindreview, postgres, tmp_path):
    site = Installation(blindreview, tmp_path, DATABASE_URL=postgres.new_database())
    assert site.python(ASK_AFTER_AN_OUTAGE) == 1
