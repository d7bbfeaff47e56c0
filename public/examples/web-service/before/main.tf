resource "aws_security_group" "web" {
  name   = "web"
  vpc_id = aws_vpc.main.id

  lifecycle {
    create_before_destroy = true
  }
}

resource "aws_instance" "web" {
  count = 2

  ami           = "ami-0c1a7f89451184c8b"
  instance_type = "t3.small"
  subnet_id     = aws_subnet.public.id

  vpc_security_group_ids = [
    aws_security_group.web.id,
  ]
}

check "health" {
  data "http" "site" {
    url = "https://shop.example/health"
  }

  assert {
    condition     = data.http.site.status_code == 200
    error_message = "The shop is down."
  }
}
