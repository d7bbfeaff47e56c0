Resources:
  Media:
    Type: AWS::S3::Bucket

  Location:
    Type: AWS::SSM::Parameter
    Properties:
      Type: String
      Value: !Ref Media
