# A snippet, as from a forum. What it leaves out
# is drawn dashed and listed under Assumptions.

data "aws_availability_zones" "available" {}

module "vpc" {
  source = "terraform-aws-modules/vpc/aws"

  name = var.project
  azs  = data.aws_availability_zones.available.names
}

resource "aws_security_group" "database" {
  name   = "${var.project}-database"
  vpc_id = module.vpc.vpc_id
}

resource "aws_db_instance" "main" {
  identifier     = var.project
  engine         = "postgres"
  instance_class = "db.t4g.medium"
  kms_key_id     = aws_kms_key.storage.arn

  vpc_security_group_ids = [
    aws_security_group.database.id,
  ]
}
