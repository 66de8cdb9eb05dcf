from exact import check_file


def test_a_claim_file_reads_the_files_beside_it(tmp_path):
    (tmp_path / "forecast.csv").write_text("event;lower\nsun;40%\n")
    (tmp_path / "bets.csv").write_text("name,sun,rain\npicnic,5,0\n")
    (tmp_path / "set.ext").write_text("V-representation\nbegin\n2 3 rational\n1 1 0\n1 2/5 3/5\nend\n")
    (tmp_path / "all.claims").write_text(
        'outcomes sun, rain\nassume read_assessments("forecast.csv")\n'
        'claim lower(read_gambles("bets.csv")["picnic"]) = 2\n'
        'claim read_credal_set("set.ext").upper(rain) = 3/5\n'
    )
    assert [claim.status for claim in check_file(tmp_path / "all.claims").claims] == ["holds", "holds"]
